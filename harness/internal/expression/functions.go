package expression

import (
	"fmt"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"k8s.io/apimachinery/pkg/api/resource"
)

// condition reports whether an object has a condition of that type whose status is True.
func condition(object, conditionType ref.Val) ref.Val {
	if err := checkObject("condition", object); err != nil {
		return err
	}
	conditions, ok := field(object, "status", "conditions").(traits.Lister)
	if !ok {
		return types.False
	}
	for each := conditions.Iterator(); each.HasNext() == types.True; {
		c := each.Next()
		if field(c, "type") == conditionType && field(c, "status") == types.String("True") {
			return types.True
		}
	}
	return types.False
}

// deleting reports whether an object has a deletion timestamp.
func deleting(object ref.Val) ref.Val {
	if err := checkObject("deleting", object); err != nil {
		return err
	}
	return types.Bool(field(object, "metadata", "deletionTimestamp") != types.NullValue)
}

// quantity reads an amount such as "250Mi" or 2.
func quantity(amount ref.Val) ref.Val {
	parsed, err := resource.ParseQuantity(fmt.Sprint(amount.Value()))
	if err != nil {
		return types.NewErr("quantity: %v is not an amount such as 250Mi", amount.Value())
	}
	return types.Double(parsed.AsApproximateFloat64())
}

// checkObject accepts an object, and null for one that does not exist. A list
// is an error, since false would hide the mistake.
func checkObject(function string, value ref.Val) ref.Val {
	if _, isMap := value.(traits.Mapper); isMap || value == types.NullValue {
		return nil
	}
	return types.NewErr("%s takes one object, not a %s", function, value.Type().TypeName())
}

// field returns the value at a path, or null.
func field(value ref.Val, path ...string) ref.Val {
	for _, name := range path {
		object, ok := value.(traits.Mapper)
		if !ok {
			return types.NullValue
		}
		if value, ok = object.Find(types.String(name)); !ok {
			return types.NullValue
		}
	}
	return value
}
