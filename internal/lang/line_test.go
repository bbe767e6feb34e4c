package lang

import "testing"

func TestClip(t *testing.T) {
	for text, want := range map[string]string{"a\n\x1b b\r\n": "a b", "一二三四": "一二三…", "\t": ""} {
		if got := Clip(text, 3); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
