# Installs and starts MySQL and MariaDB for .ci/run, which ends the processes in $servers.

mysql_version=9.6
mysql_env=${tools%/*}/mysql-$mysql_version

# serve_mysql NAME COMMAND... starts a server on the data in $scratch/NAME, and exports its URL as WENSHU_TEST_NAME.
serve_mysql() {
	local port name=$1 dir=$scratch/$1
	shift
	port=$(free_port)
	"$@" --user="$(id -un)" --datadir="$dir" --socket="$dir.sock" --bind-address=127.0.0.1 --port="$port" \
		--skip-log-bin --innodb-flush-log-at-trx-commit=0 >"$dir.log" 2>&1 &
	servers+=($!)
	for _ in {1..120}; do
		if grep -qs 'ready for connections' "$dir.log"; then
			export "WENSHU_TEST_${name^^}=mysql://root@127.0.0.1:$port/"
			return
		fi
		sleep 1
	done
	cat "$dir.log"
	return 1
}

start_mysql() {
	local mysqld=$mysql_env/bin/mysqld
	[[ -x $mysqld ]] || micromamba create -q -y -p "$mysql_env" -c conda-forge "mysql-server=$mysql_version"
	"$mysqld" --no-defaults --initialize-insecure --user="$(id -un)" --datadir="$scratch/mysql" --log-error-verbosity=1
	serve_mysql mysql "$mysqld" --no-defaults --mysqlx=OFF
}

start_mariadb() {
	local PATH=$PATH:/usr/sbin
	command -v mariadbd >/dev/null || apt_install mariadb-server-core mariadb-client-core
	mariadb-install-db --no-defaults --user="$(id -un)" --datadir="$scratch/mariadb" --auth-root-authentication-method=normal --skip-test-db >/dev/null
	serve_mysql mariadb mariadbd --no-defaults
}
