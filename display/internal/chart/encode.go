package chart

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
)

// plain returns v as the maps, slices, strings and numbers that encoding/json would write
// for it, except that NaN and the infinities become nil, which ECharts takes as a gap.
// What JSON cannot hold is left for the encoder to report.
func plain(v any) any { return plainValue(reflect.ValueOf(v)) }

func plainValue(v reflect.Value) any {
	if !v.IsValid() {
		return nil
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map:
		if v.IsNil() {
			return nil
		}
	}
	switch own := v.Interface().(type) {
	case text:
		return string(own)
	case json.Marshaler, encoding.TextMarshaler, json.Number:
		return own
	}

	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return plainValue(v.Elem())
	case reflect.String:
		return v.String()
	case reflect.Float32, reflect.Float64:
		if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
			return nil
		}
	case reflect.Slice, reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = plainValue(v.Index(i))
		}
		return list
	case reflect.Map:
		object := map[string]any{}
		for entries := v.MapRange(); entries.Next(); {
			object[fmt.Sprint(entries.Key())] = plainValue(entries.Value())
		}
		return object
	case reflect.Struct:
		return plainStruct(v)
	}
	return v.Interface()
}

// plainStruct returns a struct's fields under the names in their json tags.
func plainStruct(v reflect.Value) map[string]any {
	object := map[string]any{}
	for i := range v.NumField() {
		field := v.Type().Field(i)
		name, flags, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || name == "-" || strings.Contains(flags, "omitempty") && isEmpty(v.Field(i)) {
			continue
		}
		value := plainValue(v.Field(i))
		if name != "" {
			object[name] = value
			continue
		}
		if !field.Anonymous {
			object[field.Name] = value
			continue
		}
		// An embedded struct lends its fields, but the outer struct's own come first.
		embedded, _ := value.(map[string]any)
		for key, inner := range embedded {
			if _, taken := object[key]; !taken {
				object[key] = inner
			}
		}
	}
	return object
}

// isEmpty reports whether the flag omitempty leaves v out.
func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	case reflect.Struct:
		return false
	}
	return v.IsZero()
}

// mapStrings replaces, in place, each string within a result of [plain] by what f makes
// of it and of the key that it stands under.
func mapStrings(key string, v any, f func(key, s string) any) any {
	switch v := v.(type) {
	case string:
		return f(key, v)
	case []any:
		for i := range v {
			v[i] = mapStrings("", v[i], f) // no option takes a list of functions
		}
	case map[string]any:
		for inner := range v {
			if inner == "source" {
				// A dataset's rows are data, even in a column that is named "color".
				v[inner] = mapStrings(inner, v[inner], func(_, s string) any { return f("", s) })
				continue
			}
			v[inner] = mapStrings(inner, v[inner], f)
		}
	}
	return v
}

// functionMark is what opts.FuncOpts puts on both sides of a function's source.
const functionMark = "__f__"

// functionKeys are the options of ECharts that may be functions.
var functionKeys = map[string]bool{
	"formatter": true, "valueFormatter": true, "labelFormatter": true, "renderItem": true, "onclick": true,
	"position": true, "color": true, "symbol": true, "symbolSize": true, "sort": true, "interval": true,
	"min": true, "max": true, "animationDelay": true, "animationDelayUpdate": true,
	"animationDuration": true, "animationDurationUpdate": true,
}

// functionSource returns the JavaScript in s, if s is a function in a place that takes one.
func functionSource(key, s string) (string, bool) {
	source, opens := strings.CutPrefix(s, functionMark)
	source, closes := strings.CutSuffix(source, functionMark)
	return source, opens && closes && functionKeys[key]
}

// markFunction turns a function into the object from which the script revives it.
func markFunction(key, s string) any {
	source, isFunction := functionSource(key, s)
	if isFunction {
		return map[string]any{"kernelbookFunction": source}
	}
	return s
}

// protectText turns every string but a function into a [text].
func protectText(key, s string) any {
	_, isFunction := functionSource(key, s)
	if isFunction {
		return s
	}
	return text(s)
}

// text is a string that stays one in go-echarts' own Render, which escapes nothing and
// takes every functionMark for the edge of a function.
type text string

// MarshalJSON escapes HTML, and the "f" of each functionMark.
func (t text) MarshalJSON() ([]byte, error) {
	encoded, err := json.Marshal(string(t))
	return bytes.ReplaceAll(encoded, []byte("_f_"), []byte(`_\u0066_`)), err
}
