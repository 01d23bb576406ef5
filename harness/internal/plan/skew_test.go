package plan

import "testing"

func TestChoosePlane(t *testing.T) {
	for _, c := range []struct {
		skew  int
		parts []string
		want  string
	}{
		{0, []string{"v1.0.1", "v1.15.2"}, "1.34.3"},
		{1, []string{"1.33.4", "1.34.0"}, "1.34.3"},
		{1, []string{"1.33.4", "1.32.3"}, "1.33.4"},
		{3, []string{"1.34.3", "1.35.1"}, "1.35.1"},
		{1, []string{"1.33.4", "unknown", "v0.0.0-20260101000000-abcdef012345"}, "1.34.3"},
		{1, []string{"1.33.4", "1.35.0"}, ""},
	} {
		var parts []part
		for _, version := range c.parts {
			parts = append(parts, part{"subject", version, c.skew})
		}
		if got, _ := choosePlane("1.34.3", parts); got != c.want {
			t.Errorf("parts %v with a skew of %d: got %q, want %q", c.parts, c.skew, got, c.want)
		}
	}
}
