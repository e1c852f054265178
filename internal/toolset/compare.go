package toolset

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// Impact says what a change means to those who use a server.
type Impact string

// The impacts.
const (
	// Breaking changes can make a call fail, or do more harm, than before.
	Breaking Impact = "breaking"
	// Additive changes offer more, and leave every earlier call as it was.
	Additive Impact = "additive"
	// Wording changes alter only what the model is told.
	Wording Impact = "wording"
)

// Impacts lists the impacts, gravest first.
func Impacts() []Impact { return []Impact{Breaking, Additive, Wording} }

// Title is the impact as a heading.
func (i Impact) Title() string { return strings.ToUpper(string(i[:1])) + string(i[1:]) }

// Change is one difference between two lists of tools.
type Change struct {
	Impact Impact `json:"impact"`
	// Tool is the tool's earlier name, and empty for a change to the server itself.
	Tool    string `json:"tool"`
	Message string `json:"message"`
	// Before and After hold a text that was reworded.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// String is the change on one line.
func (c Change) String() string {
	if c.Tool == "" {
		return Visible(c.Message)
	}
	return Visible(c.Tool + ": " + c.Message)
}

// Visible spells out the characters of a server's text that would not show, or
// would steer a terminal, as Go escapes.
func Visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		}
	}
	return out.String()
}

// Changes is the difference between two lists of tools, in order of tool.
type Changes []Change

// With returns the changes that have an impact.
func (c Changes) With(impact Impact) Changes {
	return slices.DeleteFunc(slices.Clone(c), func(change Change) bool { return change.Impact != impact })
}

func (c Changes) onlyWording() bool { return len(c.With(Wording)) == len(c) }

// Compare lists how after differs from before, and is empty only if their tools
// and instructions are the same. The servers' names and versions do not count.
func Compare(before, after *Snapshot) Changes {
	changes := Changes{}
	if !reflect.DeepEqual(before.instructionsHash(), after.instructionsHash()) {
		changes = append(changes, Change{
			Impact: Wording, Message: "the server's instructions changed",
			Before: textOrEmpty(before.Instructions), After: textOrEmpty(after.Instructions),
		})
	}
	olds, news := byName(before.Tools), byName(after.Tools)
	renamed := renames(olds, news,
		func(tool Tool) string { return tool.Description },
		func(tool Tool) string {
			if len(asObject(tool.InputSchema["properties"])) == 0 {
				return ""
			}
			return canonical(tool.InputSchema)
		})
	for _, old := range before.Tools {
		name := old.Name
		if newName, ok := renamed[name]; ok {
			changes = append(changes, Change{Impact: Breaking, Tool: name, Message: "renamed to " + newName})
			name = newName
		}
		if current, ok := news[name]; ok {
			changes = append(changes, compareTool(old, current)...)
			delete(news, name)
		} else {
			changes = append(changes, Change{Impact: Breaking, Tool: name, Message: "removed"})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(news)) {
		changes = append(changes, Change{Impact: Additive, Tool: name, Message: "added", After: news[name].Description})
	}
	return changes
}

func textOrEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

func byName(tools []Tool) map[string]Tool {
	named := make(map[string]Tool, len(tools))
	for _, tool := range tools {
		named[tool.Name] = tool
	}
	return named
}

// renames pairs names that went with names that came, where the two alone share
// a trait. Earlier traits are tried first, and an empty trait pairs nothing.
func renames[T any](before, after map[string]T, traits ...func(T) string) map[string]string {
	renamed, paired := map[string]string{}, map[string]bool{}
	for _, trait := range traits {
		only := func(here, there map[string]T) map[string][]string {
			byTrait := map[string][]string{}
			for name, value := range here {
				if _, shared := there[name]; !shared && !paired[name] {
					key := trait(value)
					byTrait[key] = append(byTrait[key], name)
				}
			}
			return byTrait
		}
		came := only(after, before)
		for key, went := range only(before, after) {
			if key != "" && len(went) == 1 && len(came[key]) == 1 {
				renamed[went[0]] = came[key][0]
				paired[went[0]], paired[came[key][0]] = true, true
			}
		}
	}
	return renamed
}

func compareTool(before, after Tool) Changes {
	changes := slices.Concat(
		reworded("the title", before.Title, after.Title),
		reworded("the description", before.Description, after.Description),
		compareSchemas(input, before.InputSchema, after.InputSchema),
		compareOutputs(before.OutputSchema, after.OutputSchema),
		compareAnnotations(before, after),
	)
	for i := range changes {
		changes[i].Tool = before.Name
	}
	return changes
}

// reworded compares two JSON values that only inform the model.
func reworded(what string, before, after any) Changes {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	show := func(value any) string {
		if text, ok := value.(string); ok || value == nil {
			return text
		}
		return canonical(value)
	}
	return Changes{{Impact: Wording, Message: what + " changed", Before: show(before), After: show(after)}}
}

func compareOutputs(before, after Object) Changes {
	switch {
	case before == nil && after != nil:
		return Changes{{Impact: Additive, Message: "now declares an output schema"}}
	case before != nil && after == nil:
		return Changes{{Impact: Breaking, Message: "no longer declares an output schema"}}
	}
	return compareSchemas(output, before, after)
}

func compareAnnotations(before, after Tool) Changes {
	// A tool that writes is taken to be destructive unless it says otherwise.
	harmless := func(tool Tool) bool { return tool.Annotations["destructiveHint"] == false }
	var changes Changes
	switch {
	case before.ReadOnly() && !after.ReadOnly():
		changes = Changes{{Impact: Breaking, Message: "is no longer read-only"}}
	case !before.ReadOnly() && after.ReadOnly():
		changes = Changes{{Impact: Additive, Message: "is now read-only"}}
	case !after.ReadOnly() && harmless(before) && !harmless(after):
		changes = Changes{{Impact: Breaking, Message: "may now be destructive"}}
	case !after.ReadOnly() && !harmless(before) && harmless(after):
		changes = Changes{{Impact: Additive, Message: "is no longer destructive"}}
	}
	explained := len(changes) > 0
	for _, key := range keysOf(before.Annotations, after.Annotations) {
		if !explained || key != "readOnlyHint" && key != "destructiveHint" {
			changes = append(changes, reworded("the annotation "+key, before.Annotations[key], after.Annotations[key])...)
		}
	}
	return changes
}

// keysOf lists the keys of all the objects, sorted.
func keysOf(objects ...Object) []string {
	var keys []string
	for _, object := range objects {
		keys = slices.AppendSeq(keys, maps.Keys(object))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func asObject(value any) Object {
	object, _ := value.(Object)
	return object
}

func asArray(value any) []any {
	array, _ := value.([]any)
	return array
}
