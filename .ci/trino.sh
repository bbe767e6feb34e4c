# Installs and starts a Trino of one node for .ci/run, which ends the processes in $servers.

trino_version=434
trino_env=${tools%/*}/trino-$trino_version

start_trino() {
	local port dir=$scratch/trino home=$trino_env/opt/trino-server
	[[ -x $home/bin/launcher.py ]] || micromamba create -q -y -p "$trino_env" -c conda-forge "trino-server=$trino_version"
	command -v python3 >/dev/null || apt_install python3 # for its launcher
	port=$(free_port)
	mkdir -p "$dir/etc" "$dir/plugin"
	ln -s "$home/plugin/memory" "$dir/plugin/"
	printf '%s\n' node.environment=test node.bind-ip=127.0.0.1 node.internal-address=127.0.0.1 "plugin.dir=$dir/plugin" >"$dir/etc/node.properties"
	# Each test makes a catalog of its own, and loads it from long statements.
	printf '%s\n' coordinator=true "http-server.http.port=$port" "discovery.uri=http://127.0.0.1:$port" http-server.log.enabled=false \
		catalog.management=dynamic catalog.store=memory query.max-length=20000000 query.max-history=20 query.min-expire-age=10s \
		task.concurrency=1 query.max-hash-partition-count=1 query.min-hash-partition-count=1 >"$dir/etc/config.properties"
	printf '%s\n' -Xmx2G -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256M -Djdk.attach.allowAttachSelf=true -Dfile.encoding=UTF-8 >"$dir/etc/jvm.config"
	PATH=$trino_env/bin:$PATH python3 "$home/bin/launcher.py" run --etc-dir "$dir/etc" --data-dir "$dir/data" >"$dir/log" 2>&1 &
	servers+=($!)
	export WENSHU_TEST_TRINO=trino://test@127.0.0.1:$port
}

await_trino() {
	for _ in {1..180}; do
		if grep -q 'SERVER STARTED' "$scratch/trino/log"; then return; fi
		sleep 1
	done
	tail -n 40 "$scratch/trino/log"
	return 1
}
