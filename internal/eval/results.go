package eval

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"

	"wenshu/internal/fault"
)

// ReadResults reads the outcomes that a run wrote. A last line that was cut short is left out,
// and a case that was asked again has its last outcome.
func ReadResults(name string) ([]Outcome, error) {
	outcomes, _, err := readResults(name)
	return outcomes, err
}

func readResults(name string) (outcomes []Outcome, length int, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, 0, fault.New(fault.BadCases, "cannot read the results: %v", "无法读取评测结果：%v", err)
	}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !bytes.HasSuffix(line, []byte("\n")) && (bytes.HasPrefix(line, opening) || bytes.HasPrefix(opening, line)) {
			break
		}
		var o Outcome
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.UseNumber()
		if decoder.Decode(&o) != nil || o.Answer == nil || o.Verdict != Right && o.Verdict != Wrong && o.Verdict != Unanswered {
			return nil, 0, fault.New(fault.BadCases, "%s:%d: this is no result; name a file that `wenshu eval --out` wrote",
				"%s:%d：这不是评测结果；请指定由 `wenshu eval --out` 写出的文件", name, number)
		}
		outcomes = slices.DeleteFunc(outcomes, func(old Outcome) bool { return old.ID == o.ID && old.Question == o.Question })
		outcomes, length = append(outcomes, o), length+len(line)
	}
	return outcomes, length, nil
}

// opening is how each line of results begins.
var opening = []byte(`{"verdict":"`)

// Results is a file that gets each outcome as one line, as soon as it is known.
type Results struct{ file *os.File }

// OpenResults starts a file of results. With resume the file may have some already, which are returned.
func OpenResults(name string, resume bool) (r *Results, earlier []Outcome, err error) {
	length := 0
	if info, err := os.Stat(name); err == nil && info.Size() > 0 {
		if !resume {
			return nil, nil, fault.New(fault.BadCases, "%s is not empty; add --resume to finish its run, or name another file",
				"%s 不是空文件；要继续那次评测请加 --resume，否则请换一个文件名", name)
		}
		if earlier, length, err = readResults(name); err != nil {
			return nil, nil, err
		}
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, nil, unwritable(err)
	}
	if err := file.Truncate(int64(length)); err != nil {
		file.Close()
		return nil, nil, unwritable(err)
	}
	return &Results{file}, earlier, nil
}

// Add writes an outcome.
func (r *Results) Add(o Outcome) error {
	encoder := json.NewEncoder(r.file)
	encoder.SetEscapeHTML(false)
	return unwritable(encoder.Encode(o))
}

// Close closes the file.
func (r *Results) Close() error { return unwritable(r.file.Close()) }

func unwritable(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.Storage, "cannot write what the evaluation needs: %v", "无法写入评测所需的文件：%v", err)
}
