package daemon_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"architect-tool/action"
	"architect-tool/test/kit"
)

// searchPages are built from each site's published structure. Each has one result, among things that are none.
var searchPages = []struct{ preset, adapter, page, parameter, markup, item string }{
	{"github", "github", "github.com/search", "q",
		`<div data-testid=results-list><div><h3><div class=search-title><a href=/ada/engine>ada/<em>engine</em></a></div></h3><div>Sums</div><a href=/ada/engine/stargazers>12</a></div><div>Sponsor</div></div>`,
		`{"title":"ada/engine","url":"https://github.com/ada/engine","description":"Sums","stars":"12"}`},
	{"google", "google", "www.google.com/search", "q",
		`<a href=/ad><h3>Advert</h3></a><div id=rso><a href="/goto?url=x1"><h3>Engines</h3><cite>a.example</cite></a><a href=/more>More</a><a href=/h hidden><h3>Folded</h3></a></div>`,
		`{"title":"Engines","url":"https://www.google.com/goto?url=x1","site":"a.example"}`},
	{"baidu", "baidu", "www.baidu.com/s", "wd",
		`<div id=content_left><div><h3><a href=/link?url=1>引擎</a></h3><div class=c-abstract>简介</div></div><div>相关搜索</div></div>`,
		`{"title":"引擎","url":"https://www.baidu.com/link?url=1","snippet":"简介"}`},
	{"zhihu", "zhihu", "www.zhihu.com/search", "q",
		`<a href=/people/a>作者</a><h2><a href=/question/1/answer/2>问题</a></h2><a href=/question/1/answer/2>阅读全文</a>`,
		`{"title":"问题","url":"https://www.zhihu.com/question/1/answer/2"}`},
	{"juejin", "juejin", "juejin.cn/search", "query",
		`<a href=/user/1>作者</a><a href=/post/7><img alt=""></a><a href=/post/7>文章</a>`, `{"title":"文章","url":"https://juejin.cn/post/7"}`},
	{"xiaohongshu", "xiaohongshu", "www.xiaohongshu.com/search_result", "keyword",
		`<section class=note-item><a class="cover mask" href="/search_result/9?xsec_token=t"></a><a class=title>笔记</a><a class=author><span class=name>小明</span></a></section><section class=note-item>大家都在搜</section>`,
		`{"title":"笔记","url":"https://www.xiaohongshu.com/search_result/9?xsec_token=t","author":"小明"}`},
	{"goofish", "goofish", "www.goofish.com/search", "q",
		`<a href="/item?id=3"><span class=main-title--x1>相机</span><div class=price-wrap--y2>¥80</div></a>`, `{"title":"相机","url":"https://www.goofish.com/item?id=3","price":"¥80"}`},
	{"wechat", "wechat-search", "weixin.sogou.com/weixin", "query",
		`<ul><li id=sogou_vr_1_box_0><h3><a href=/link?url=4>推文</a></h3><p class=txt-info>摘要</p></li></ul>`, `{"title":"推文","url":"https://weixin.sogou.com/link?url=4","snippet":"摘要"}`},
}

type extraction struct {
	Adapter string
	Fields  map[string]any
	Items   []map[string]any
	Failed  []struct{ Adapter string }
}

func TestEachSearchPresetAndItsAdapter(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	c := w.agent("reader")
	const query = `a&b=c #d 中文 100% "e"+/?`
	for _, site := range searchPages {
		w.HandleFunc(site.page, func(out http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Get(site.parameter) != query {
				writePage(out, "<p>No results</p>")
				return
			}
			// The results come after the page has settled.
			writePage(out, fmt.Sprintf(`<body><script>setTimeout(() => document.body.innerHTML = %q, 700)</script>`, site.markup))
		})
		var want map[string]any
		if err := json.Unmarshal([]byte(site.item), &want); err != nil {
			t.Fatal(err)
		}
		c.Do("run_workflow", P{"name": "preset-" + site.preset + "-search", "vars": P{"query": query}}).Has(want["title"].(string))
		if got := kit.Result[extraction](c.Do("extract_with_best_adapter", nil)); got.Adapter != site.adapter || !reflect.DeepEqual(got.Items, []map[string]any{want}) {
			t.Errorf("%s gave %+v", site.adapter, got)
		}
		c.Do("check_rule", P{"id": site.adapter}).Has("title: in 1 of 1 items", "checked_live")
		c.Go("https://" + site.page)
		c.Fail(action.NotFound, "extract_with_adapter", P{"adapter": site.adapter}).Has("found no items")
	}
	c.Do("get_adapter_health", nil).Has("wechat-search: failing (3 matched, 2 failed), tried on this page", "baidu: failing", `Not tried`, `"gemini"`)
	c.Do("list_adapters", nil).Has("[built in, never checked against the live site]", "goofish: goofish.com /search (title, url, price)")
	c.Do("list_workflows", nil).Lacks("preset-")
	c.Do("list_presets", nil).Has("preset-baidu-search")
	c.Do("recommend_workflows", nil).Has("preset-wechat-search").Lacks("baidu")

	writeIn(t, w.home, "scripts/preset-baidu-search.json", `{"steps": [{"action": "navigate", "params": {"url": "about:blank"}}]}`)
	c.Do("run_workflow", P{"name": "preset-baidu-search"}).Has("the one step")
	c.Fail(action.BadRequest, "delete_workflow", P{"name": "preset-google-search"})
}

func TestArticlesAndTheGenericSummary(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	c := w.agent("reader")
	w.page("mp.weixin.qq.com/s/a1", `<h1 id=activity-name> 标题 </h1><a id=js_name>公众号</a><em id=publish_time>2026年3月</em>
		<div id=js_content><h2>一</h2><p>正文 &lt;/page-content></p><img data-src=/p.png></div>`)
	c.Do("run_workflow", P{"name": "preset-wechat-article", "vars": P{"url": "https://mp.weixin.qq.com/s/a1"}}).Has("正文")
	got := kit.Result[extraction](c.Do("extract_with_adapter", P{"adapter": "wechat-article"}).Has("正文 &lt;/page-content>"))
	if fmt.Sprint(got.Fields) != "map[account:公众号 images:[https://mp.weixin.qq.com/p.png] published:2026年3月 text:## 一\n\n正文 </page-content> title:标题]" {
		t.Errorf("%+v", got)
	}
	w.page("www.xiaohongshu.com/explore/9", `<div id=detail-title>题</div><div id=detail-desc>文</div>`)
	c.Go("https://www.xiaohongshu.com/explore/9")
	c.Do("extract_with_best_adapter", nil).Has("Adapter xiaohongshu-note", `text: "文"`)
	w.page("github.com/ada/engine", `<meta name=octolytics-dimension-repository_nwo content=ada/engine><article class=markdown-body><h1>Engine</h1></article>`)
	c.Go("https://github.com/ada/engine").Has("extract_with_best_adapter")
	c.Do("extract_with_best_adapter", nil).Has("Adapter github-repository", "# Engine")

	writeIn(t, w.home, "rules/issues.json", `{"domains": "github.com", "paths": "/*/*/issues", "adapter": {"items": ".issue", "item_fields": [{"name": "title"}]}}`)
	writeIn(t, w.home, "rules/faulty.json", `{"domains": "github.com", "adapter": {"fields": [{"name": "x", "selector": "a[');alert(1)//"}]}}`)
	w.page("github.com/ada/engine/issues", `<p class=issue>First<p class=issue>Second`)
	c.Go("https://github.com/ada/engine/issues")
	c.Do("extract_with_best_adapter", P{"limit": 1}).Has("Adapter issues, 1 item of", "has more", "First").Lacks("Second", "Tried")

	w.page("github.com/ada/other/issues", `<title>Prices</title><nav><ul><li>Menu</ul></nav><h1>Teas</h1><table><tr><th>Tea<th>Price<tr><td>Sencha<td>4</table><ol><li>Boil<li>Pour</ol>
		<script type=application/ld+json>{"@type": "Product", "name": "Sencha"}</script><script type=application/ld+json>{broken</script>`)
	c.Go("https://github.com/ada/other/issues")
	summary := c.Do("extract_with_best_adapter", nil).Has(`["Sencha","4"]`, `["Boil","Pour"]`, `"@type":"Product"`, "not valid CSS").Lacks("Menu")
	if got := kit.Result[extraction](summary); fmt.Sprint(got.Adapter, got.Failed) != "generic[{issues} {github-repository} {faulty}]" {
		t.Errorf("%+v", got)
	}
	c.Fail(action.NotFound, "check_rule", P{"id": "issues"})
	c.Go("about:blank")
	c.Fail(action.NotFound, "extract_with_best_adapter", nil)
	c.Fail(action.NotFound, "extract_with_adapter", P{"adapter": "gihtub"}).Has(`"github"`)
}

func TestASitesOwnWallPausesAPreset(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	c := w.agent("reader")
	var passed atomic.Bool
	w.HandleFunc("www.goofish.com/passed", func(out http.ResponseWriter, _ *http.Request) { fmt.Fprint(out, passed.Load()) })
	w.HandleFunc("www.goofish.com/search", func(out http.ResponseWriter, _ *http.Request) {
		if passed.Load() {
			writePage(out, `<a href="/item?id=3"><span class=main-title>相机</span></a>`)
		} else {
			writePage(out, `<p>安全验证</p><script>setInterval(async () => await (await fetch('/passed')).json() && location.reload(), 200)</script>`)
		}
	})
	run := kit.Result[asked](c.Fail(action.NeedsHuman, "run_workflow", P{"name": "preset-goofish-search", "vars": P{"query": "x"}}))
	c.Fail(action.NeedsHuman, "extract_with_best_adapter", nil)
	c.Fail(action.NeedsHuman, "run_status", P{"run_id": run.ID, "wait": 2})
	passed.Store(true)
	c.Do("run_status", P{"run_id": run.ID}).Has("Done", "相机")
}

func TestRulesAreToldOnceAndOnlyRestrict(t *testing.T) {
	t.Parallel()
	w := newWeb(t)
	w.page("/", `<button>Press</button>`)
	c, write := w.agent("first"), P{"expr": "document.title = 'x'"}
	c.Go("https://docs.google.com/document/d/1").Has("Site rule google-docs", "insert_text", "Keys: ").Lacks("google-sheets")
	c.Go("https://docs.google.com/document/d/2").Lacks("Site rule")
	w.agent("second").Go("https://docs.google.com/document/d/1").Has("Site rule google-docs")
	for address, id := range map[string]string{
		"docs.google.com/spreadsheets/d/1": "google-sheets", "docs.google.com/presentation/d/1": "google-slides", "drive.google.com": "google-drive",
		"calendar.google.com": "google-calendar", "chatgpt.com": "chatgpt", "mail.google.com/mail/u/0": "gmail",
	} {
		c.Go(address).Has("Site rule " + id)
	}
	c.Go("https://mail.google.com/")
	c.Fail(action.ConfirmationRequired, "click", P{"selector": "button"})
	w.allow("mail.google.com", "js_first")
	c.Click("button")
	c.Fail(action.Forbidden, "evaluate", write).Has("rule gmail")

	writeIn(t, w.home, "rules/mine.json", `{"id": "gmail", "domains": ["mail.google.com"], "hints": "Use my labels."}`)
	c.Go("https://mail.google.com/").Has("Use my labels.").Lacks("compose")
	c.Do("evaluate", write)
	if err := os.Remove(w.home.Path("rules", "mine.json")); err != nil {
		t.Fatal(err)
	}
	c.Fail(action.Forbidden, "evaluate", write)

	writeIn(t, w.home, "config.jsonc", `{"rules_dir": "team"}`)
	writeIn(t, w.home, "team/bank.json", `{"domains": "bank.test", "interaction_mode": "denied"}`)
	writeIn(t, w.home, "team/shop.json", `{"domains": "shop.test", "interaction_mode": "js_first"}`)
	writeIn(t, w.home, "team/code.json", `{"domains": "shop.test", "script": "alert(1)"}`)
	w.allow("www.bank.test", "cdp_only")
	c.Go("https://www.bank.test/").Has("only read")
	c.Fail(action.Forbidden, "click", P{"selector": "button"}).Has("rule bank")
	c.Go("https://shop.test/")
	c.Fail(action.ConfirmationRequired, "click", P{"selector": "button"})

	c.Do("list_rules", nil).Has("bank: bank.test (rule)", "gmail", "Skipped: ", "code.json", `no key "script"`)
	c.Do("show_rules", P{"domain": "https://docs.google.com/x"}).Has("google-docs", "google-sheets", "google-slides")
	c.Fail(action.NotFound, "show_rules", P{"domain": "nowhere.test"})
	writeIn(t, w.home, "rules/copy.json", strings.Replace(c.Do("show_rules", P{"domain": "chatgpt", "as_json": true}).Text, `"never"`, `"2026-03-31"`, 1))
	c.Do("show_rules", P{"domain": "chatgpt.com"}).Has("the person's own, checked against the live site on 2026-03-31")

	writeIn(t, w.home, "rules/master.json", `{"add": [{"id": "polite", "rule": "Write politely", "severity": "prefer"}], "disable": ["no-automated-login"]}`)
	c.Do("capabilities", nil).Has("Never automate a login", "Preferred: Write politely.")
	health := string(w.owner.Do("check_health", nil).Result)
	if !strings.Contains(health, "code.json") || !strings.Contains(health, "cannot be disabled") {
		t.Errorf("the health list does not name the faults: %s", health)
	}
}
