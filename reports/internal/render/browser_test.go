package render_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// tab is a real Chromium's tab. With -artifacts, go test keeps its screenshots.
type tab struct {
	ctx context.Context
	// strays counts the requests for anything but a page.
	strays atomic.Int32
}

func newTab(t *testing.T) *tab {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	var path string
	for _, name := range []string{"google-chrome", "chromium", "chromium-browser"} {
		path, _ = exec.LookPath(name)
		if path != "" {
			break
		}
	}
	if path == "" {
		t.Skip("the HTML report is NOT tested in a browser: neither google-chrome nor chromium is on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.StartTimeout(3*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 6*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	must(t, chromedp.Do(ctx))
	return &tab{ctx: ctx}
}

func (b *tab) open(t *testing.T, rep report, width int64, scheme string) {
	page := rep.as(t, "html")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			b.strays.Add(1)
		}
		fmt.Fprint(w, page)
	}))
	t.Cleanup(server.Close)
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	must(t, err)
	must(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 900), chromedp.Navigate(server.URL)))
	shot, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	must(t, err)
	must(t, os.WriteFile(filepath.Join(t.ArtifactDir(), "page.png"), shot, 0o600))
}

// holds checks a JavaScript expression, in which $ and $$ select, and box gives an element's place.
func (b *tab) holds(t *testing.T, what, expression string) {
	t.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`{
		const $ = s => document.querySelector(s), $$ = s => [...document.querySelectorAll(s)];
		const box = s => $(s).getBoundingClientRect(), near = (a, b) => Math.abs(a - b) < 3;
		String(`+expression+`)}`))
	if err != nil || got != "true" {
		t.Errorf("want that %s: got %s, %v", what, got, err)
	}
}

// faintText is true, or lists the text whose contrast is under WCAG's 4.5.
const faintText = `(() => {
	const light = c => c.match(/[\d.]+/g).slice(0, 3).map(v => (v /= 255) <= .04045 ? v / 12.92 : ((v + .055) / 1.055) ** 2.4)
		.reduce((sum, v, i) => sum + v * [.2126, .7152, .0722][i], .05);
	const ground = e => { const c = getComputedStyle(e).backgroundColor; return c == 'rgba(0, 0, 0, 0)' ? ground(e.parentElement) : c };
	const faint = $$('body *').filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim())).filter(e => {
		const ratio = light(getComputedStyle(e).color) / light(ground(e));
		return Math.max(ratio, 1 / ratio) < 4.5;
	});
	return faint.length == 0 || faint.slice(0, 5).map(e => e.outerHTML);
})()`

func TestInChromium(t *testing.T) {
	b, night := newTab(t), nightly(t)
	for _, scheme := range []string{"light", "dark"} {
		t.Run(scheme, func(t *testing.T) {
			b.open(t, night, 1440, scheme)
			b.holds(t, "the page follows the scheme", fmt.Sprintf(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128 == %v`, scheme == "dark"))
			b.holds(t, "all text can be read", faintText)
		})
	}
	t.Run("first screen", func(t *testing.T) {
		b.open(t, night, 1440, "light")
		b.holds(t, "findings come first", `$('.card .phrase').innerText.includes('not fixed in kueue v0.18.0')`)
		b.holds(t, "it has the trend and the first results whole", `box('.history').bottom < box('.card').top && $$('.card')[1].getBoundingClientRect().bottom < innerHeight`)
		b.holds(t, "fixed has its bound", `$$('.verdict.good').filter(e => /fixed|mitigated/.test(e.innerText)).map(e => /below/.test(e.parentElement.innerText)).join() == 'true,true'`)
		// The candidate has 9/20, whose interval is 25.8% to 65.8%.
		b.holds(t, "a rate and its interval are drawn to scale", `(() => {
			const row = '.card tbody tr:nth-child(2) .gauge', scale = box(row), at = rate => scale.left + rate * scale.width;
			return near(box(row + ' b').left + 7, at(.45)) && near(box(row + ' i').left, at(.258)) && near(box(row + ' i').right, at(.658));
		})()`)
	})
	many, trend := catalogue(t), month(t)
	t.Run("forty results", func(t *testing.T) {
		b.open(t, many, 1440, "light")
		b.holds(t, "the first screen names them all, findings first", `$$('.index a').length == 40 && box('.index').bottom < innerHeight && /not-fixed/.test($('.index a').innerText)`)
	})
	t.Run("trend", func(t *testing.T) {
		b.open(t, trend, 1440, "light")
		b.holds(t, "the regression comes first", `/stale-retry.*regression/s.test($('.rate').innerText)`)
		b.holds(t, "the night of the new version is marked", `[...$('.bars').children].findIndex(e => e.className == 'changed') == 15`)
	})
	t.Run("column heads", func(t *testing.T) {
		b.open(t, version1(t), 1440, "light")
		b.holds(t, "each is slanted, or has room to spare", `$$('.columns:not(.crowded) span').filter(e => e.checkVisibility()).every(e => {
			const text = document.createRange();
			text.selectNodeContents(e);
			return text.getBoundingClientRect().width + 4 < e.offsetWidth;
		})`)
	})
	t.Run("diagram", func(t *testing.T) {
		b.open(t, night, 1440, "light")
		b.holds(t, "the fatal write is level with its refused twin", `near(box('.fatal').top, box('.witness').top) && box('.fatal').right < box('.witness').left + 2`)
		b.holds(t, "both come right after the parting", `near(box('.parting').bottom, box('.fatal').top)`)
		b.holds(t, "words, not only colours, mark them", `/fatal.*Pending → Retry/is.test($('.fatal').innerText) && /refused 409/.test($('.witness').innerText) && /held/.test($('.sent').innerText)`)
		b.holds(t, "its arrow runs from kueue's column to the API server's", `(() => {
			const middle = name => { const r = $$('.columns span').find(e => e.innerText == name).getBoundingClientRect(); return r.left + r.width / 2 };
			return near(box('.fatal .arrow').left, middle('kueue')) && near(box('.fatal .arrow').right + 2, middle('API server'));
		})()`)
	})
	t.Run("keyboard", func(t *testing.T) {
		b.open(t, night, 1440, "light")
		const shown = `$$('#result-1 .view').map(v => +v.checkVisibility()).join('')`
		b.holds(t, "only the first view shows", `/^10+$/.test(`+shown+`)`)
		for range 20 {
			must(t, chromedp.Do(b.ctx, chromedp.KeyEvent(kb.Tab)))
			kind, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`String(document.activeElement.type)`))
			must(t, err)
			if kind == "radio" {
				break
			}
		}
		b.holds(t, "the focus can be seen", `getComputedStyle(document.activeElement.labels[0]).outlineStyle == 'solid'`)
		must(t, chromedp.Do(b.ctx, chromedp.KeyEvent(kb.ArrowRight)))
		b.holds(t, "an arrow key shows the next", `/^010+$/.test(`+shown+`)`)
		must(t, chromedp.Do(b.ctx, chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter)))
		b.holds(t, "Enter unfolds the earlier rows", `document.activeElement.closest('.earlier').open`)
	})
	for name, rep := range map[string]report{"phone": night, "forty on a phone": many, "trend on a phone": trend, "sweep": sweep(t), "bisect": bisect(t), "hostile": hostileRun(t)} {
		t.Run(name, func(t *testing.T) {
			b.open(t, rep, 390, "light")
			b.holds(t, "the page does not scroll sideways", `document.documentElement.scrollWidth <= 390 || document.documentElement.scrollWidth`)
			b.holds(t, "it has nothing that runs or loads", `$$('script, img, iframe, [src], a:not([href^="#"], [href^="https:"])').length + performance.getEntriesByType('resource').length == 0`)
		})
	}
	if n := b.strays.Load(); n > 0 {
		t.Errorf("the pages made %d requests", n)
	}
}
