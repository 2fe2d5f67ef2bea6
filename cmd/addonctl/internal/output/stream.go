// Package output renders results as text, JSON or YAML, and shows progress.
package output

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"addonctl.dev/addonctl/internal/phrase"
)

// Stream is where output goes, and what it can show.
type Stream struct {
	io.Writer
	// Terminal allows lines to be redrawn and folded.
	Terminal bool
	Color    bool
	// Width is the terminal's, to which prose and tables are fitted. Zero is no limit.
	Width int
}

// Detect finds out what a file can show.
func Detect(file *os.File, getenv func(string) string) Stream {
	s := Stream{Writer: file}
	// The old Windows console prints escape sequences as text. Those that understand them set one of these.
	oldConsole := runtime.GOOS == "windows" && getenv("WT_SESSION") == "" && getenv("TERM") == ""
	if !term.IsTerminal(int(file.Fd())) || getenv("TERM") == "dumb" || oldConsole {
		return s
	}
	s.Terminal, s.Color = true, getenv("NO_COLOR") == ""
	if width, _, err := term.GetSize(int(file.Fd())); err == nil {
		s.Width = width
	}
	return s
}

// Shares reports whether both streams end in one terminal, pipe or file.
func (s Stream) Shares(other Stream) bool {
	one, isFile := s.Writer.(*os.File)
	two, otherIsFile := other.Writer.(*os.File)
	if !isFile || !otherIsFile {
		return false
	}
	first, firstErr := one.Stat()
	second, secondErr := two.Stat()
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

type color string

const (
	plain  color = ""
	bold   color = "1"
	faint  color = "2"
	red    color = "31"
	green  color = "32"
	yellow color = "33"
	cyan   color = "36"
)

// paint is the one way for text to reach a stream, so that nothing in it can steer a terminal.
func (s Stream) paint(c color, text string) string {
	text = harmless(text)
	if !s.Color || c == plain || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// harmless returns one line of bounded length, with control characters and broken UTF-8 spelled out.
func harmless(text string) string {
	text = phrase.Message(text)
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n' || r == '\t':
			out.WriteByte(' ')
		case r == utf8.RuneError && size == 1, r < utf8.RuneSelf && steers(r):
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case steers(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

// steers reports whether a character moves the cursor or turns the text around, or is no character at all.
func steers(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == 0xfffe || r == 0xffff
}
