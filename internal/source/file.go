package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"wenshu/internal/fault"
)

// localPath returns the absolute path in the URL of an engine that reads a file.
// In such a path DuckDB sees no prefix such as md: or ~.
func localPath(url, engine, dir string) (string, error) {
	scheme := strings.ToLower(engine) + ":"
	path := strings.TrimPrefix(strings.TrimPrefix(url, scheme), "//")
	if path == "" || strings.Contains(path, "?") || strings.Contains(path, "://") {
		return "", fault.New(fault.BadProject,
			"a %s URL is the path of a local file, with no options; write %sPATH", "%s 的 URL 应是本地文件路径，不带选项；请写成 %s路径", engine, scheme)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return filepath.Abs(path)
}

func exists(path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.Unreachable, "the file %q does not exist; correct its path", "文件 %q 不存在；请更正路径", path).Because(err)
	}
	return nil
}
