package wordpress

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"strings"
)

// reference is something that a field points at. Its kind is media, post or term.
type reference struct {
	kind string
	id   int
}

// entry is what a reference leads to.
type entry struct {
	// lack says why it leads to nothing.
	lack               string
	url, title         string
	alt, caption, size string
	isImage            bool
}

// library holds what the fields point at. In a nil one, each reference stands for itself.
type library map[reference]entry

var kindsOfReference = map[string]string{
	"image": "media", "gallery": "media", "file": "media",
	"post_object": "post", "relationship": "post", "page_link": "post", "taxonomy": "term",
}

func (s *site) resolve(ctx context.Context, fields []*field) (library, error) {
	found := library{}
	for _, f := range leaves(fields...) {
		for _, item := range f.value.items() {
			wanted := reference{kindsOfReference[f.Type], item.id()}
			if _, isKnown := found[wanted]; isKnown || wanted.kind == "" || wanted.id == 0 {
				continue
			}
			look := s.search
			if wanted.kind == "media" {
				look = s.attachment
			}
			var err error
			if found[wanted], err = look(ctx, wanted); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

// of is what one of a field's items leads to. Some hold an address instead of an id.
func (l library) of(f *field, item value) entry {
	if address := item.text(); addressPattern.MatchString(address) {
		return entry{url: address, title: address, isImage: f.Type == "image" || f.Type == "gallery"}
	}
	if l == nil {
		return entry{url: item.text(), isImage: true}
	}
	if found, isKnown := l[reference{kindsOfReference[f.Type], item.id()}]; isKnown {
		return found
	}
	return entry{lack: "it is not the id of anything"}
}

func (s *site) attachment(ctx context.Context, wanted reference) (entry, error) {
	route := fmt.Sprintf("/wp/v2/media/%d", wanted.id)
	got, err := s.rest(ctx, http.MethodGet, route+"&context=edit", nil)
	if err == nil && got.isRefusal() { // It is someone else's, which may still be shown.
		got, err = s.rest(ctx, http.MethodGet, route, nil)
	}
	var media value
	switch {
	case err != nil:
		return entry{}, err
	case got.Status == http.StatusNotFound:
		return entry{lack: fmt.Sprintf("attachment %d is missing from the media library", wanted.id)}, nil
	case got.isRefusal():
		return entry{lack: fmt.Sprintf("this account may not see attachment %d", wanted.id)}, nil
	case !got.isGood() || got.decode(&media) != nil:
		return entry{}, got.failure(fmt.Sprintf("read attachment %d", wanted.id))
	}
	found := entry{
		url: media.at("source_url").text(), size: "full", title: html.UnescapeString(media.at("title", "rendered").text()),
		alt: media.at("alt_text").text(), caption: media.at("caption", "raw").text(), isImage: strings.HasPrefix(media.at("mime_type").text(), "image/"),
	}
	if media.at("caption", "raw") == nil {
		found.caption = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(media.at("caption", "rendered").text()), "<p>"), "</p>")
	}
	if large := media.at("media_details", "sizes", "large", "source_url").text(); large != "" && found.isImage {
		found.url, found.size = large, "large"
	}
	return found, nil
}

// search finds a post or a term of any type, if it is public.
func (s *site) search(ctx context.Context, wanted reference) (entry, error) {
	var results []struct {
		ID         int
		Title, URL string
	}
	err := s.get(ctx, "look up a "+wanted.kind, fmt.Sprintf("/wp/v2/search&type=%s&include=%d", wanted.kind, wanted.id), &results)
	for _, one := range results {
		if one.ID == wanted.id {
			return entry{url: one.URL, title: html.UnescapeString(one.Title)}, nil
		}
	}
	return entry{lack: fmt.Sprintf("%s %d is missing or not public", wanted.kind, wanted.id)}, err
}
