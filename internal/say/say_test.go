package say_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sameframe/sameframe/internal/say"
)

func TestFirstCountsWhatItLeavesOut(t *testing.T) {
	assert.Equal(t, []string{"7", "8"}, say.First([]int{7, 8}, 2, strconv.Itoa))
	assert.Equal(t, []string{"7", "8", "and 1 more"}, say.First([]int{7, 8, 9}, 2, strconv.Itoa))
}
