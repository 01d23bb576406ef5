package template

import (
	"math/rand/v2"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// Random makes a generator into a variable, with the methods pick(list) and shuffle(list).
func Random(r *rand.Rand) any { return generator{types.String("random"), r} }

type generator struct {
	ref.Val
	random *rand.Rand
}

func randomFunctions() []cel.EnvOption {
	list := cel.ListType(cel.DynType)
	return []cel.EnvOption{
		cel.Function("pick", cel.MemberOverload("random_pick", []*cel.Type{cel.DynType, list}, cel.DynType, cel.BinaryBinding(pick))),
		cel.Function("shuffle", cel.MemberOverload("random_shuffle", []*cel.Type{cel.DynType, list}, list, cel.BinaryBinding(shuffle))),
	}
}

func pick(receiver, list ref.Val) ref.Val {
	g, ok := receiver.(generator)
	items := list.(traits.Lister)
	size := int(items.Size().(types.Int))
	if !ok || size == 0 {
		return types.NewErr("pick is a method of random, and needs a list that is not empty")
	}
	return items.Get(types.Int(g.random.IntN(size)))
}

func shuffle(receiver, list ref.Val) ref.Val {
	g, ok := receiver.(generator)
	items := list.(traits.Lister)
	size := int(items.Size().(types.Int))
	if !ok || size > maxResult {
		return types.NewErr("shuffle is a method of random, and takes at most %d items", maxResult)
	}
	var shuffled []ref.Val
	for _, i := range g.random.Perm(size) {
		shuffled = append(shuffled, items.Get(types.Int(i)))
	}
	return types.NewRefValList(types.DefaultTypeAdapter, shuffled)
}
