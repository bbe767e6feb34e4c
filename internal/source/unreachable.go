package source

import (
	"errors"
	"net"

	"wenshu/internal/fault"
)

// connectFailure is what a driver knows of a failure to connect.
type connectFailure struct {
	engine, tlsOption       string
	address, user, database string

	refusal                           string // what the server said, if it answered
	badPassword, noDatabase, insecure bool
}

func (f connectFailure) explain(err error) error {
	explain := func(en, zh string, args ...any) error {
		return fault.New(fault.Unreachable, en, zh, args...).Because(err)
	}
	_, unknownHost := errors.AsType[*net.DNSError](err)
	switch {
	case f.badPassword:
		return explain("%s refused the password of user %q; correct the user and password in the URL",
			"%s 拒绝了用户 %q 的密码；请更正 URL 中的用户名和密码", f.address, f.user)
	case f.noDatabase:
		return explain("%s has no database %q; correct its name in the URL", "%s 上没有数据库 %q；请更正 URL 中的库名", f.address, f.database)
	case f.refusal != "":
		return explain("%s refused the connection: %.200q; check the URL and the server's rules for this user",
			"%s 拒绝了连接：%.200q；请检查 URL 以及服务器对该用户的设置", f.address, f.refusal)
	case unknownHost:
		host, _, _ := net.SplitHostPort(f.address)
		return explain("the host %q cannot be found; correct it in the URL", "找不到主机 %q；请更正 URL", host)
	case f.insecure:
		return explain("no secure connection to %s could be made; check %s and the certificates in the URL",
			"无法与 %s 建立安全连接；请检查 URL 中的 %s 和证书", f.address, f.tlsOption)
	}
	return explain("%s does not answer at %s; check that it is running, and the host and port in the URL",
		"%[2]s 上的 %[1]s 没有响应；请确认它已启动，并检查 URL 中的主机和端口", f.engine, f.address)
}
