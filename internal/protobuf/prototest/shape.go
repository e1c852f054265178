// Package prototest compiles .proto files for tests, to show that a fix kept their meaning.
package prototest

import (
	"bytes"
	"context"
	"fmt"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Shape is what compiled files mean, one line per declaration. Declarations
// are known by their positions, so a sound rename leaves Wire as it was.
type Shape struct {
	// Wire holds numbers, types, defaults and encoded options.
	Wire []string
	// Public holds the names that running programs exchange: JSON names and gRPC paths.
	Public []string

	files map[string]int
}

// Compile links files, which are named as an import would name them, from the given folders.
func Compile(ctx context.Context, folders, files []string) (*Shape, error) {
	compiler := protocompile.Compiler{Resolver: protocompile.WithStandardImports(&protocompile.SourceResolver{ImportPaths: folders})}
	compiled, err := compiler.Compile(ctx, files...)
	if err != nil {
		return nil, err
	}
	s := &Shape{files: map[string]int{}}
	for i, name := range files {
		s.files[name] = i
	}
	for _, file := range compiled {
		s.add(file)
		s.addMembers(file)
		for i := range file.Services().Len() {
			service := file.Services().Get(i)
			s.add(service)
			for j := range service.Methods().Len() {
				method := service.Methods().Get(j)
				s.add(method, s.position(method.Input()), s.position(method.Output()), method.IsStreamingClient(), method.IsStreamingServer())
				s.Public = append(s.Public, string(method.FullName()))
			}
		}
	}
	return s, nil
}

type container interface {
	Messages() protoreflect.MessageDescriptors
	Enums() protoreflect.EnumDescriptors
	Extensions() protoreflect.ExtensionDescriptors
}

func (s *Shape) addMembers(c container) {
	for i := range c.Messages().Len() {
		message := c.Messages().Get(i)
		s.add(message)
		for j := range message.Fields().Len() {
			s.addField(message.Fields().Get(j))
		}
		s.addMembers(message)
	}
	for i := range c.Enums().Len() {
		enum := c.Enums().Get(i)
		s.add(enum)
		for j := range enum.Values().Len() {
			value := enum.Values().Get(j)
			s.add(value, value.Number())
			s.Public = append(s.Public, string(value.Name()))
		}
	}
	for i := range c.Extensions().Len() {
		s.addField(c.Extensions().Get(i))
	}
}

func (s *Shape) addField(field protoreflect.FieldDescriptor) {
	s.add(field, field.Number(), field.Kind(), field.Cardinality(), field.Default().Interface(),
		s.position(field.Message()), s.position(field.Enum()), s.position(field.ContainingMessage()))
	if field.IsExtension() {
		s.Public = append(s.Public, string(field.Name()))
	} else {
		s.Public = append(s.Public, field.JSONName())
	}
}

func (s *Shape) add(d protoreflect.Descriptor, facts ...any) {
	options, _ := proto.MarshalOptions{Deterministic: true, AllowPartial: true}.Marshal(d.Options())
	if bytes.Contains(options, []byte("type.googleapis.com/")) {
		options = nil // An Any holds its type's name.
	}
	s.Wire = append(s.Wire, fmt.Sprintf("%s %v %x", s.position(d), facts, options))
}

func (s *Shape) position(d protoreflect.Descriptor) string {
	switch d := d.(type) {
	case nil:
		return "-"
	case protoreflect.FileDescriptor:
		if index, ok := s.files[d.Path()]; ok {
			return fmt.Sprint("file", index)
		}
		return d.Path()
	}
	return fmt.Sprint(s.position(d.Parent()), "/", d.Index())
}
