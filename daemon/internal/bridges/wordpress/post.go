package wordpress

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"architect-tool/action"
)

// post is one as the REST API gives it to an editor.
type post struct {
	ID       int    `json:"id"`
	Type     string `json:"type"`
	Slug     string `json:"slug"`
	Status   string `json:"status"`
	Link     string `json:"link"`
	Modified string `json:"modified_gmt"`
	Template string `json:"template"`
	Title    text   `json:"title"`
	Excerpt  text   `json:"excerpt"`
	Content  *text  `json:"content"`
	ACF      value  `json:"acf"`

	Picture  int    `json:"featured_media"`
	Parent   int    `json:"parent"`
	Author   int    `json:"author"`
	Sticky   bool   `json:"sticky"`
	Comments string `json:"comment_status"`
	Pings    string `json:"ping_status"`
}

type text struct {
	Raw      string `json:"raw"`
	Rendered string `json:"rendered,omitempty"`
	// Protected says that the post has a password.
	Protected bool `json:"protected,omitempty"`
}

// editScreen is what was read from a post's edit screen.
type editScreen struct {
	Status  int
	Type    string
	Classic bool
	Fields  []boxed

	// unsaved are the autosaves that are newer than the post.
	unsaved []post
}

// boxed is a field in one of ACF's boxes there.
type boxed struct {
	Shape shape `json:"shape"`
	Value value `json:"value"`
	// Entries are the names and values that the form would send for it.
	Entries [][2]string `json:"entries"`
	// Partial says that it is a repeater of which only the first page is shown.
	Partial bool `json:"partial,omitempty"`
}

// snapshot is a post with all its fields.
type snapshot struct {
	Post  post    `json:"post"`
	Boxed []boxed `json:"edit_screen"`
}

// fingerprint changes with the post. Its time alone would miss fields that code has changed.
func (s snapshot) fingerprint() string {
	p := s.Post
	return digest([]any{p.Modified, p.Status, p.Template, p.Title.Raw, p.Excerpt.Raw, p.Content.Raw, s.values()})
}

// values are the top fields' by name: the REST API's where it has them, since those are exact.
func (s snapshot) values() map[string]value {
	values := map[string]value{}
	for _, field := range s.Boxed {
		values[field.Shape.Name] = field.Value
	}
	for _, m := range fieldMembers(s.Post.ACF) {
		values[m.name] = m.value
	}
	return values
}

// fieldMembers leaves out what stands beside the fields: a row's layout, and the descriptions that
// Secure Custom Fields adds.
func fieldMembers(v value) []member {
	return slices.DeleteFunc(v.members(), func(m member) bool {
		return strings.HasPrefix(m.name, layoutKey) || strings.HasSuffix(m.name, "_source") && m.at("formatted_value") != nil
	})
}

// isInternal knows the types in which WordPress keeps things that are no posts.
func isInternal(postType string) bool {
	return postType == "attachment" || postType == "nav_menu_item" || strings.HasPrefix(postType, "wp_")
}

// locate finds the route of the posts of a post's type.
func (s *site) locate(ctx context.Context, id int) (route string, err error) {
	var types value
	if err := s.get(ctx, "list its post types", "/wp/v2/types", &types); err != nil {
		return "", err
	}
	for _, kind := range types.members() {
		if isInternal(kind.name) {
			continue
		}
		route := "/" + cmp.Or(kind.at("rest_namespace").text(), "wp/v2") + "/" + kind.at("rest_base").text()
		got, err := s.rest(ctx, http.MethodGet, fmt.Sprintf("%s/%d&context=edit&_fields=id", route, id), nil)
		switch {
		case err != nil || got.isGood():
			return route, err
		case got.Status != http.StatusNotFound:
			return "", got.failure(fmt.Sprintf("edit post %d", id))
		}
	}
	screen, err := s.readEditScreen(ctx, id, "")
	if err != nil {
		return "", err
	}
	if screen.Type != "" && !isInternal(screen.Type) {
		return "", action.Errorf(action.BadRequest, "Post %d is of the type %.40q, which is not in the REST API and so cannot hold blocks. Nothing was changed.", id, screen.Type).
			WithHint(`Switch on "Show in REST API" (show_in_rest) for that post type.`)
	}
	return "", action.Errorf(action.NotFound, "There is no post or page %d on %s. Nothing was changed.", id, s.home).
		WithHint("Its id is the number after post= in the address of its edit screen.")
}

func (s *site) readPost(ctx context.Context, route string, id int) (p post, err error) {
	if err = s.get(ctx, fmt.Sprintf("edit post %d", id), fmt.Sprintf("%s/%d&context=edit", route, id), &p); err != nil {
		return p, err
	}
	if p.Status == "trash" {
		return p, action.Errorf(action.NotFound, "Post %d is in the trash. Nothing was changed.", id).WithHint("Restore it first.")
	}
	if p.Content == nil {
		return p, action.Errorf(action.BadRequest, "Posts of the type %.40q have no content, and so cannot hold blocks. Nothing was changed.", p.Type).
			WithHint(`Add "editor" to what that post type supports.`)
	}
	return p, nil
}

func (s *site) readEditScreen(ctx context.Context, id int, blank string) (screen editScreen, err error) {
	if err = s.reach(ctx, s.editURL(id)); err == nil {
		err = s.script(ctx, "readEditScreen", object{"url": s.editURL(id), "blank": blank}, &screen)
	}
	return screen, err
}

// snapshot always reads the edit screen too: nothing in the REST API tells of a group that it leaves out.
func (s *site) snapshot(ctx context.Context, route string, id int) (snapshot, editScreen, error) {
	p, err := s.readPost(ctx, route, id)
	if err == nil {
		// Asked for alone, or ACF gives what the theme left in its cache while it rendered the content.
		err = s.get(ctx, fmt.Sprintf("read the fields of post %d", id), fmt.Sprintf("%s/%d&context=edit&acf_format=light&_fields=id,acf", route, id), &p)
	}
	if err != nil {
		return snapshot{}, editScreen{}, err
	}
	p.Title.Rendered, p.Excerpt.Rendered, p.Content.Rendered = "", "", ""
	var autosaves []post
	got, err := s.rest(ctx, http.MethodGet, fmt.Sprintf("%s/%d/autosaves&context=edit&_fields=modified_gmt,title,excerpt,content", route, id), nil)
	if err != nil {
		return snapshot{}, editScreen{}, err
	}
	_ = got.decode(&autosaves) // Not every type has them.
	if err := s.spareAutosave(ctx, p, autosaves); err != nil {
		return snapshot{}, editScreen{}, err
	}
	// The block editor's screen deletes an autosave that is no newer than the post, and that of its boxes alone does not.
	blank := ""
	if slices.ContainsFunc(autosaves, func(a post) bool { return a.Modified <= p.Modified }) {
		blank = s.blankURL(p.Type)
	}
	screen, err := s.readEditScreen(ctx, id, blank)
	screen.unsaved = slices.DeleteFunc(autosaves, func(a post) bool { return a.Modified <= p.Modified })
	if err == nil && (screen.Status == 0 || screen.Status >= http.StatusInternalServerError) {
		err = answer{Status: screen.Status}.failure("open the edit screen")
	}
	return snapshot{p, screen.Fields}, screen, err
}

// spareAutosave refuses where the classic editor's screen would delete an autosave. It takes a newer
// one with the post's own text for empty, though that is how a preview keeps unsaved ACF values.
func (s *site) spareAutosave(ctx context.Context, p post, autosaves []post) error {
	words := func(p post) []string { return strings.Fields(p.Title.Raw + " " + p.Excerpt.Raw + " " + p.Content.Raw) }
	if !slices.ContainsFunc(autosaves, func(a post) bool {
		return a.Modified > p.Modified && a.Content != nil && slices.Equal(words(a), words(p))
	}) {
		return nil
	}
	blank, err := s.fetch(ctx, http.MethodGet, s.blankURL(p.Type), nil)
	if err != nil || strings.Contains(blank.Body, "meta-box-loader-nonce") {
		return err
	}
	return action.Errorf(action.BadRequest, "Post %d has an autosave that may hold unsaved field values, and reading its edit screen would make WordPress delete it. Nothing was changed.", p.ID).
		WithHint("Save the post where it is open, or open its editor once to let the autosave go. Then repeat this.")
}

// schemaOf describes the fields that the REST API has. They can be read without it, so a site may refuse.
func (s *site) schemaOf(ctx context.Context, route string, id int) (value, error) {
	got, err := s.rest(ctx, http.MethodOptions, fmt.Sprintf("%s/%d", route, id), nil)
	var options value
	_ = got.decode(&options)
	return options.at("schema", "properties", "acf"), err
}
