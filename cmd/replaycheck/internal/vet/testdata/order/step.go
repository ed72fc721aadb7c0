// Package order holds map loops whose order matters, on the lines marked "want", and many whose order cannot.
package order

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

type row struct{ N, Last int64 }

type pair struct {
	key   string
	value int64
}

var costs = map[string]int64{"a": 1, "b": 1}

func Steps(g *sim.Game, m map[string]int64, units map[sim.Entity]int64) {
	rows := sim.NewTable[row](g, "row")
	g.System("all", func(w *sim.World) {
		r := rows.Get(w, sim.Entity{})
		folds(r, m)
		searches(r, m)
		collects(r, m)
		tangles(r, m)
		leaks(r, m)
		oddly(map[string]int64{}, nil)
		for e, n := range units {
			if unit := rows.Get(w, e); unit != nil {
				unit.Last = unit.N * n
			}
		}
		for e, n := range units { // want range visits a map
			rows.Set(w, e, row{N: n})
		}
		for _, n := range units { // want range visits a map
			r.N += n * int64(w.Rand().IntN(6))
		}
		for _, n := range units { // want range visits a map
			rows.Get(w, sim.Entity{}).Last = n
		}
		for _, n := range units {
			for _, each := range rows.All(w) {
				each.N += n
			}
		}
	})
}

func double(n int64) int64 { n *= 2; return n }

func (r *row) earn(n int64)   { r.N += n }
func (r *row) record(n int64) { r.Last = n }
func (r *row) worth() int64   { return r.N }

func folds(r *row, m map[string]int64) {
	var count, bits, high, low int64
	var sum fixed.Vec
	some, counts, scaled, set := false, map[int64]int{}, map[string]int64{}, map[int64]struct{}{}
	for k, v := range m {
		if v < 0 {
			continue
		}
		weight := double(v) + costs[k]
		switch {
		case strings.HasPrefix(k, "x"):
			r.N -= weight
		default:
			r.N = r.N + weight + 1
		}
		count++
		bits ^= v
		high = max(high, v)
		if v < low {
			low = v
		}
		some = some || v > 3
		sum = sum.Add(fixed.Vec{X: fixed.Int(v)})
		counts[v]++
		scaled[k] = scaled[k]*2 + v
		set[v] = struct{}{}
	}
	for k, v := range scaled {
		if v == 0 {
			delete(scaled, k)
		}
	}
	add := func(n int64) { count += n }
	for v := range maps.Values(m) {
		r.earn(v)
		add(v)
	}
}

func anyOver(m map[string]int64, limit int64) bool {
	for _, v := range m {
		if v > limit {
			return true
		}
	}
	return false
}

func firstOver(m map[string]int64, limit int64) string {
	for k, v := range m { // want range visits a map
		if v > limit {
			return k
		}
	}
	return ""
}

func sign(m map[string]int64) int {
	for _, v := range m { // want range visits a map
		if v > 0 {
			return 1
		} else if v < 0 {
			return -1
		}
	}
	return 0
}

func searches(r *row, m map[string]int64) {
	anyOver(m, 1)
	firstOver(m, 1)
	sign(m)
	found, best, name := false, int64(0), ""
	for _, v := range m {
		if v == 3 {
			found = true
			break
		}
	}
	for k, v := range m {
		if k == "a" {
			r.Last = v
			break
		}
	}
	for k, v := range m {
		if !found || v > best || v == best && k < name {
			found, best, name = true, v, k
		}
	}
	for k, v := range m { // want range visits a map
		if v > best {
			best, name = v, k
		}
	}
	for _, v := range m { // want range visits a map
		if v > best && best < 5 {
			best = v
		}
	}
}

func keys[K comparable, V any](m map[K]V) []K {
	var all []K
	for k := range m {
		all = append(all, k)
	}
	return all
}

func names(m map[string]int64) []string { return keys(m) }

func arrange(list []string) { sort.Strings(list) }

func each(m map[string]int64) iter.Seq[string] {
	return func(yield func(string) bool) {
		for k := range m {
			if !yield(k) {
				return
			}
		}
	}
}

func collects(r *row, m map[string]int64) {
	a := names(m)
	if len(a) > 1 {
		arrange(a)
	}
	r.N += m[a[0]] + m[slices.Min(keys(m))] + m[slices.Sorted(each(m))[0]]
	for _, k := range keys(m) {
		r.N += m[k]
	}
	b := keys(m)
	sort.Sort(sort.Reverse(sort.StringSlice(b)))
	c := slices.Collect(maps.Keys(m))
	slices.SortFunc(c, func(a, b string) int { return cmp.Or(cmp.Compare(m[a], m[b]), cmp.Compare(a, b)) })
	var pairs []pair
	var values []int64
	groups := map[int64][]string{}
	for k, v := range m {
		pairs = append(pairs, pair{k, v})
		groups[v] = append(groups[v], k)
		if !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	sort.Slice(pairs, func(i, j int) bool { return pairs[i].key < pairs[j].key })
	slices.Sort(values)
	for _, group := range groups {
		slices.Sort(group)
	}
}

func tangles(r *row, m map[string]int64) {
	var total int64
	text, inverse, ids := "", map[int64]string{}, map[string]int{}
	for _, v := range m { // want range visits a map
		total = total*31 + v
	}
	for _, v := range m { // want range visits a map
		total += v
		r.N += total
	}
	for _, v := range m { // want range visits a map
		if total < 10 {
			total += v
		}
	}
	for _, v := range m { // want range visits a map
		total += v
		total *= 2
	}
	for _, v := range m { // want range visits a map
		total = min(total+v, 10)
	}
	for _, v := range m { // want range visits a map
		total += v
		if v > 3 {
			break
		}
	}
	for _, v := range m { // want range visits a map
		if v > 3 {
			total = 1
		} else {
			total = 2
		}
	}
	for k := range m { // want range visits a map
		text += k
	}
	for k, v := range costs { // want range visits a map
		inverse[v] = k
	}
	for k := range m { // want range visits a map
		ids[k] = len(ids)
	}
	for k := range ids { // want range visits a map
		ids[k+"x"] = 1
	}
	for _, v := range m { // want range visits a map
		r.record(v)
	}
	for _, v := range m { // want range visits a map
		r.earn(v)
		total += r.worth()
	}
	for _, v := range m { // want range visits a map
		p := &total
		*p = v
	}
	var out strings.Builder
	for k := range m { // want range visits a map
		out.WriteString(k)
	}
	for _, total = range m { // want range visits a map
	}
}

func both(m map[string]int64) (map[string]int64, string) { return m, "" }
func pick(list []string) ([]string, string)              { return list, "" }

// oddly is here because its calls have fewer arguments than they seem to need.
func oddly(m map[string]int64, list []string) {
	for k := range m { // want range visits a map
		delete(both(m))
		if !slices.Contains(pick(list)) {
			list = (append(list, k))
		}
		if !slices.Contains(list, k) {
			list = (append(list, k))
		}
	}
}

func unsorted(m map[string]int64) (all []string) {
	for k := range m { // want range visits a map
		all = append(all, k)
	}
	return
}

func leaks(r *row, m map[string]int64) {
	sorted := unsorted(m)
	slices.Sort(sorted)
	r.N = m[unsorted(m)[0]]

	some := slices.Collect(maps.Keys(m))[:2] // want maps.Keys
	slices.Sort(some)
	part := slices.Collect(maps.Keys(m)) // want maps.Keys
	slices.Sort(part[:2])
	maybe := slices.Collect(maps.Keys(m)) // want maps.Keys
	if r.N > 0 {
		slices.Sort(maybe)
	}
	r.N = m[maybe[0]]
	original := slices.Collect(maps.Keys(m)) // want maps.Keys
	slices.Sort(slices.Clone(original))
	r.N = m[original[0]]
	tied := slices.Collect(maps.Keys(m)) // want maps.Keys
	sort.Slice(tied, func(i, j int) bool { return m[tied[i]] < m[tied[j]] })
	var pairs []pair
	for k, v := range m { // want range visits a map
		pairs = append(pairs, pair{key: k, value: v})
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.value, b.value) })
	few, i := make([]string, 2), 0
	for k := range m { // want range visits a map
		few[i] = k
		i++
		if i == 2 {
			break
		}
	}
	slices.Sort(few)
	for i, k := range slices.Collect(maps.Keys(m)) { // want maps.Keys
		r.N += int64(i) * m[k]
	}
}
