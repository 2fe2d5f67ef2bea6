package document

import (
	"bytes"
	"slices"
)

// topKeys returns the keys of a valid JSON object. It is not ok for any other value, nor where a key may be a duplicate or
// the nesting too deep: the decoder's tokens then find the fault. They are too slow for every object of a cluster's dump,
// with which doctor would take twice as long.
func topKeys(text []byte, depth int) (top []string, ok bool) {
	var (
		last []byte
		// keys holds those of every open map, and starts says where each open map or list begins in it.
		keys   = make([][]byte, 0, 64)
		starts = make([]int, 0, 16)
	)
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			last = text[i+1 : endOfString(text, i)]
			i += len(last) + 1
		case ':':
			if mayRepeat(last, keys[starts[len(starts)-1]:]) {
				return nil, false
			}
			keys = append(keys, last)
			if len(starts) == 1 {
				top = append(top, string(last))
			}
		case '{', '[':
			starts = append(starts, len(keys))
			if len(starts) > depth {
				return nil, false
			}
		case '}', ']':
			keys, starts = keys[:starts[len(starts)-1]], starts[:len(starts)-1]
		}
	}
	return top, text[0] == '{'
}

func endOfString(text []byte, start int) int {
	end := start + 1
	for ; text[end] != '"'; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	return end
}

// mayRepeat also says yes for a key that has another spelling, and for a map too large to search one key at a time.
func mayRepeat(key []byte, earlier [][]byte) bool {
	const mostKeys = 256
	return len(earlier) > mostKeys || bytes.Contains(key, []byte(`\u`)) || bytes.Contains(key, []byte(`\/`)) ||
		slices.ContainsFunc(earlier, func(other []byte) bool { return bytes.Equal(key, other) })
}
