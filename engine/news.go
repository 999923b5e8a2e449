package engine

import (
	"fmt"
	"slices"

	"architect-tool/engine/outline"
)

const (
	mostRequestsTold = 6
	mostErrorsTold   = 3
)

// takeNews returns what is left to tell: from before this action, and from during it.
func (p *Page) takeNews() (earlier, now []outline.Entry) {
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	errors := 0
	for _, news := range slices.Concat(p.requestNews(), p.news) {
		if popup := news.popup; popup != nil {
			info := popup.info()
			news.Consequence = Consequence{Type: outline.TabChanged, Tab: popup.ID, URL: info.URL, Text: fmt.Sprintf("new tab %s: %s", popup.ID, clip(info.URL, mostURL))}
		}
		if news.Type == outline.Failed {
			if errors++; errors > mostErrorsTold {
				continue
			}
		}
		if told := (outline.Entry{Event: &news.Consequence}); p.acting && news.epoch == p.epoch {
			now = append(now, told)
		} else {
			earlier = append(earlier, told)
		}
	}
	p.news = nil
	return earlier, now
}

// requestNews is the requests that actions caused, each told once when it has its answer.
func (p *Page) requestNews() (news []happening) {
	p.disownLate()
	more := 0
	for _, request := range p.requests {
		if request.epoch == 0 || request.told || request.Pending() {
			continue
		}
		if request.told = true; !request.isNews() {
			continue
		}
		// A write is never among those that are only counted.
		if len(news) >= mostRequestsTold && request.Method == "GET" || len(news) >= 3*mostRequestsTold {
			more++
			continue
		}
		text := request.label(p.main.url) + " " + request.outcome()
		if request.wantsLogin() {
			text += ": the site wants a user name and a password, in the browser's own prompt. " + loginHint
		} else if request.repeated {
			text += " (the form was sent again)"
		}
		news = append(news, happening{epoch: request.epoch, Consequence: Consequence{Type: outline.Network, Method: request.Method, URL: withoutQuery(request.URL), Status: request.Status, Text: text}})
	}
	if more > 0 {
		news = append(news, happening{epoch: p.epoch, Consequence: Consequence{Type: outline.Network, Text: fmt.Sprintf("… and %d more requests", more)}})
	}
	return news
}
