package yamlfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"wenshu/internal/fault"
)

// MaxBytes is the size limit of a project file.
const MaxBytes = 4 << 20

// Text returns r without its byte order mark, and as UTF-8 if that mark is UTF-16's.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder()))
}

// ReadText returns the text of the file name in dir: UTF-8, or UTF-16 with a byte order mark.
// Its lines end in \n, however they were saved.
func ReadText(dir, name string, problems *fault.Problems) (text string, ok bool) {
	file, err := os.Open(filepath.Join(dir, name))
	switch at := (fault.Place{File: name}); {
	case errors.Is(err, fs.ErrNotExist):
		problems.Addf(at, "the file is missing", "缺少该文件")
	case err != nil:
		problems.Addf(at, "cannot open the file: %v", "无法打开文件：%v", err)
	default:
		defer file.Close()
		return Read(name, file, problems)
	}
	return "", false
}

// Read is like ReadText, for a file that is open.
func Read(name string, r io.Reader, problems *fault.Problems) (text string, ok bool) {
	data, err := io.ReadAll(io.LimitReader(Text(r), MaxBytes+1))
	switch at := (fault.Place{File: name}); {
	case err != nil:
		problems.Addf(at, "cannot read the file: %v", "无法读取文件：%v", err)
	case len(data) > MaxBytes:
		problems.Addf(at, "the file is larger than %d MB; split it", "文件超过 %d MB，请拆分", MaxBytes>>20)
	case !utf8.Valid(data):
		problems.Addf(at, "the file is not UTF-8; save it as UTF-8", "文件不是 UTF-8 编码，请另存为 UTF-8")
	default:
		return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), true
	}
	return "", false
}
