package meet

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

// invitation is what a link says: PAGE#CODE, or PAGE#CODE&server=URL if the page is not the server's.
type invitation struct {
	page, server *url.URL
	code         code
}

const serverKey = "&server="

func (in invitation) link() string {
	link := in.page.String() + "#" + in.code.String()
	if serverOf(in.page).String() != in.server.String() {
		link += serverKey + url.QueryEscape(in.server.String())
	}
	return link
}

func (in invitation) socketURL() string {
	u := in.server.JoinPath(frame.Route)
	u.Scheme = strings.Replace(u.Scheme, "http", "ws", 1)
	return u.String()
}

// stunAddress completes the address that the server gave.
func (in invitation) stunAddress(given string) string {
	host, port, err := net.SplitHostPort(given)
	if err != nil {
		return ""
	}
	return net.JoinHostPort(cmp.Or(host, in.server.Hostname()), port)
}

// invite puts a code on the server and page of the options.
func (o *Options) invite(c code) (invitation, error) {
	here, _ := location()
	if o.Server == "" && here == "" {
		return invitation{}, errors.New(`there is no server; set Options.Server to where meet serve runs, as in "https://play.example"`)
	}
	server, err := parseURL(cmp.Or(o.Server, here))
	if err != nil {
		return invitation{}, fmt.Errorf("the server %w", err)
	}
	in := invitation{page: serverOf(server), server: serverOf(server), code: c}
	if o.Page == "" && !strings.HasPrefix(here, "http") {
		return in, nil
	}
	if in.page, err = parseURL(cmp.Or(o.Page, here)); err != nil {
		return invitation{}, fmt.Errorf("the page %w", err)
	}
	return in, nil
}

// writtenLink matches a link as [invitation.link] writes it, where no space sets it off.
var writtenLink = regexp.MustCompile(`(?i)https?://[^\s#<>()|]+#[0-9a-z-]+([&%][\w%=.~+-]*)?`)

// findLinks passes over a link whose server does not end in an escaped slash, as the pattern may have cut that short.
func findLinks(text string) (links []string) {
	for _, match := range writtenLink.FindAllStringSubmatch(text, -1) {
		if link, server := match[0], match[1]; server == "" || strings.HasSuffix(server, "%2F") {
			links = append(links, link)
		}
	}
	return links
}

// parseLink forgives what a chat program or a sentence puts around a link.
func parseLink(text string, o *Options) (invitation, error) {
	for _, word := range append(findLinks(text), strings.Fields(text)...) {
		if in, err := parseWholeLink(word, o); err == nil {
			return in, nil
		}
	}
	return parseWholeLink(text, o)
}

func parseWholeLink(link string, o *Options) (invitation, error) {
	link = strings.TrimFunc(link, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Pi, unicode.Pf) || strings.ContainsRune("<>()\"'`.,;!?", r)
	})
	page, fragment, hasPage := strings.Cut(strings.Replace(link, "/%23", "/#", 1), "#")
	if !hasPage {
		page, fragment = "", link
	}
	fragment, server, _ := strings.Cut(fragment, serverKey)
	c, err := parseCode(unescape(fragment))
	if err != nil {
		return invitation{}, err
	}
	if page == "" {
		if here, _ := location(); o.Server == "" && here == "" {
			return invitation{}, fmt.Errorf("%w: it has a code but no server; copy all of it again", ErrBadLink)
		}
		return o.invite(c)
	}
	in := invitation{code: c}
	if in.page, err = parseURL(page); err == nil {
		in.server, err = parseURL(cmp.Or(unescape(server), page))
	}
	if err != nil {
		return invitation{}, fmt.Errorf("%w: its address %w", ErrBadLink, err)
	}
	in.server = serverOf(in.server)
	return in, nil
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

// parseURL supplies the scheme that an address bar leaves out: https, but http for an address that can have no certificate.
func parseURL(text string) (*url.URL, error) {
	full := strings.TrimSpace(text)
	if !strings.Contains(full, "://") {
		full = "//" + full
	}
	u, err := url.Parse(full)
	if err == nil && u.Scheme == "" {
		u.Scheme = "https"
		if _, notIP := netip.ParseAddr(u.Hostname()); notIP == nil || strings.EqualFold(u.Hostname(), "localhost") {
			u.Scheme = "http"
		}
	} else if err == nil {
		u.Scheme = strings.Replace(u.Scheme, "ws", "http", 1)
	}
	if err == nil {
		// Package url is stricter about the host once the scheme is http or https.
		u, err = url.Parse(u.String())
	}
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
		return nil, fmt.Errorf("%.100q is not a URL such as https://play.example", text)
	}
	u.Path = cmp.Or(u.Path, "/")
	u.Fragment, u.RawFragment = "", ""
	return u, nil
}

// serverOf is the folder that a page is in.
func serverOf(page *url.URL) *url.URL {
	folder := page.Path
	if extension := strings.ToLower(path.Ext(folder)); extension == ".html" || extension == ".htm" {
		folder = path.Dir(folder)
	}
	return &url.URL{Scheme: page.Scheme, Host: page.Host, Path: strings.TrimSuffix(folder, "/") + "/"}
}
