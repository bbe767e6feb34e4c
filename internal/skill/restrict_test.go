package skill_test

import (
	"fmt"
	"os"
	"reflect"
	"testing"

	"wenshu/internal/project"
	"wenshu/internal/skill"
)

// definitions notes, with a way to it, each pointer to one of this package's types that v leads to.
func definitions(v reflect.Value, path string, found map[uintptr]string) {
	switch v.Kind() {
	case reflect.Pointer:
		if _, seen := found[v.Pointer()]; !seen && !v.IsNil() && v.Type().Elem().PkgPath() == reflect.TypeFor[skill.Model]().PkgPath() {
			found[v.Pointer()] = path
			definitions(v.Elem(), path, found)
		}
	case reflect.Interface:
		definitions(v.Elem(), path, found)
	case reflect.Struct:
		for i := range v.NumField() {
			definitions(v.Field(i), path+"."+v.Type().Field(i).Name, found)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			definitions(v.Index(i), fmt.Sprintf("%s[%d]", path, i), found)
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			definitions(key, path+"[key]", found)
			definitions(value, fmt.Sprintf("%s[%v]", path, key), found)
		}
	default:
	}
}

// Through one such pointer, a user would reach every definition.
func TestARestrictedModelNeverPointsIntoTheWhole(t *testing.T) {
	for _, dir := range []string{"../../examples/retail", "../../examples/freight", "../metric/testdata/shop"} {
		p, problems := project.Load(dir, func(string) (string, bool) { return os.DevNull, true })
		if problems != nil {
			t.Fatal(problems.Err())
		}
		whole := map[uintptr]string{}
		definitions(reflect.ValueOf(p.Skills), "", whole)
		for _, hidden := range append([]*skill.Table{{}}, p.Skills.Tables...) {
			own := map[uintptr]string{}
			definitions(reflect.ValueOf(p.Skills.Restrict(skill.Access{
				Skill:  func(s *skill.Skill) bool { return s != hidden.Skill || len(p.Skills.Skills) == 1 },
				Table:  func(table *skill.Table) bool { return table != hidden },
				Column: func(*skill.Table, string) (bool, bool) { return true, false },
			})), "", own)
			if hidden.Name == "" && len(own) < len(p.Skills.Metrics) {
				t.Fatalf("%s: only %d definitions were seen", dir, len(own))
			}
			for pointer, path := range own {
				if whole[pointer] != "" {
					t.Fatalf("%s without %q: %s is the whole model's", dir, hidden.Name, path)
				}
			}
		}
	}
}
