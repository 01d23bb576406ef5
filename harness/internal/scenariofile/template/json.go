package template

import (
	"fmt"
	"time"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// maxResult bounds the values in a result. CEL joins two lists at no cost, however long they are.
const maxResult = 1_000_000

// converter turns CEL's values into JSON's.
type converter struct{ values int }

func (c *converter) toJSON(value ref.Val) (any, error) {
	c.values++
	if c.values > maxResult {
		return nil, fmt.Errorf("its result has more than the limit of %d values", maxResult)
	}
	switch value := value.(type) {
	case types.Null:
		return nil, nil
	case types.Bool, types.Int, types.Double, types.String:
		return value.Value(), nil
	case types.Uint:
		return int64(value), nil
	case types.Duration:
		return value.String(), nil
	case types.Timestamp:
		return value.UTC().Format(time.RFC3339), nil
	case *types.Optional:
		if !value.HasValue() {
			return nil, nil
		}
		return c.toJSON(value.GetValue())
	case traits.Mapper:
		return c.mapToJSON(value)
	case traits.Lister:
		return c.listToJSON(value)
	}
	return nil, fmt.Errorf("a value of type %s cannot be written", value.Type().TypeName())
}

func (c *converter) mapToJSON(mapper traits.Mapper) (map[string]any, error) {
	plain := map[string]any{}
	for keys := mapper.Iterator(); keys.HasNext() == types.True; {
		key := keys.Next()
		item, err := c.toJSON(mapper.Get(key))
		if err != nil {
			return nil, err
		}
		plain[fmt.Sprint(key.Value())] = item
	}
	return plain, nil
}

func (c *converter) listToJSON(lister traits.Lister) ([]any, error) {
	plain := []any{}
	for items := lister.Iterator(); items.HasNext() == types.True; {
		item, err := c.toJSON(items.Next())
		if err != nil {
			return nil, err
		}
		plain = append(plain, item)
	}
	return plain, nil
}
