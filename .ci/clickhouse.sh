# Installs ClickHouse's engine, as the makers' chDB, and serves it for .ci/run, which ends the processes in $servers.

chdb_version=26.12.0
chdb_env=${tools%/*}/chdb-$chdb_version

start_clickhouse() {
	local port
	if [[ ! -x $chdb_env/bin/mypy ]]; then
		python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
		python3 -m venv "$chdb_env"
		"$chdb_env/bin/pip" install -q --no-deps "chdb-core==$chdb_version" # pandas and pyarrow are not needed
		"$chdb_env/bin/pip" install -q ruff==0.17.8 mypy==2.5.0
	fi
	port=$(free_port)
	"$chdb_env/bin/python" .ci/clickhouse_server.py "$scratch/clickhouse" "$port" >"$scratch/clickhouse.log" 2>&1 &
	servers+=($!)
	export WENSHU_TEST_CLICKHOUSE=clickhouse://default@127.0.0.1:$port
	for _ in {1..60}; do
		if (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; then return; fi
		sleep 1
	done
	cat "$scratch/clickhouse.log"
	return 1
}

lint_clickhouse_server() {
	"$chdb_env/bin/ruff" check --no-cache .ci/clickhouse_server.py &&
		"$chdb_env/bin/mypy" --strict --follow-imports=skip --cache-dir=/dev/null .ci/clickhouse_server.py
}
