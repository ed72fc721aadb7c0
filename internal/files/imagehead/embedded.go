package imagehead

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
)

// IsEmbedded reports whether a reference to an image is a data: URI, which holds the image itself.
func IsEmbedded(ref string) bool { return len(ref) > 5 && strings.EqualFold(ref[:5], "data:") }

// Embedded returns the file in a data: URI.
func Embedded(ref string) ([]byte, error) {
	header, encoded, _ := strings.Cut(ref, ",")
	if !strings.HasSuffix(strings.ToLower(header), ";base64") {
		return nil, errors.New("the embedded image is not in base64; export it as a file of its own")
	}
	plain := strings.NewReplacer("-", "+", "_", "/", "=", "", " ", "", "\t", "").Replace(encoded)
	data, err := base64.RawStdEncoding.DecodeString(plain)
	if err != nil {
		return nil, fmt.Errorf("the embedded image is damaged: %w", err)
	}
	return data, nil
}
