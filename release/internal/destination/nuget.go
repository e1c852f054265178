package destination

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/registry/pkg/model"
	"github.com/tidwall/gjson"
)

// nuget is only read. The project's own workflow pushes to it.
type nuget struct{ *Services }

func (n nuget) prove(ctx context.Context, listed model.Package, serverName string) error {
	address := cmp.Or(n.NuGet, model.RegistryURLNuGet)
	index, err := fetch(ctx, address, "", "NuGet's service index")
	if err != nil && !errors.Is(err, ErrAbsent) {
		return err
	}
	template := gjson.GetBytes(index, `resources.#(\@type%"ReadmeUriTemplate/*").\@id`).Str
	if template == "" {
		return fmt.Errorf("%s is not the index.json of a NuGet service that serves READMEs", address)
	}
	page := strings.NewReplacer("{lower_id}", url.PathEscape(strings.ToLower(listed.Identifier)), "{lower_version}", url.PathEscape(strings.ToLower(listed.Version)))
	readme, err := fetch(ctx, page.Replace(template), "*/*", "the README of "+Spec(listed))
	return cmp.Or(err, proveByReadme(string(readme), listed, serverName))
}
