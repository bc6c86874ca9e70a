#!/usr/bin/env bash
# A Slurm cluster of this one machine, on loopback, for trying profiles/slurm.
# It needs Debian's slurm-wlm and munge, and runs jobs as whoever starts it.
#
#   scripts/one_node_slurm.sh start /tmp/slurm && export PATH=/tmp/slurm/bin:$PATH
#   scripts/one_node_slurm.sh stop /tmp/slurm
set -euo pipefail
PATH="$PATH:/usr/sbin"

if [[ $# -ne 2 || ! $1 =~ ^(start|stop)$ ]]; then
    echo "usage: $0 start|stop FOLDER" >&2
    exit 2
fi
state=$(realpath -m "$2")
if [[ $state =~ [[:space:]] ]]; then
    echo "$state: Slurm's configuration cannot name a folder with spaces" >&2
    exit 2
fi
export SLURM_CONF="$state/slurm.conf"

configure() {
    cat >"$SLURM_CONF" <<END
ClusterName=one
SlurmctldHost=localhost(127.0.0.1)
# Listen on the address of the host's name alone, and not on every interface.
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
# A job that takes more memory than it asked for is killed, as on a real cluster.
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=2
JobAcctGatherParams=OverMemoryKill
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(getconf _NPROCESSORS_ONLN) RealMemory=$(awk '/MemTotal/ {print int($2 / 1024)}' /proc/meminfo)
PartitionName=short Nodes=localhost Default=YES
END
    # Snakemake's plugin hides SLURM_CONF from srun, so each command is given it by a wrapper.
    for command in sacct sbatch scancel scontrol sinfo squeue srun; do
        printf '#!/bin/sh\nSLURM_CONF=%q exec /usr/bin/%s "$@"\n' "$SLURM_CONF" $command \
            >"$state/bin/$command"
        chmod +x "$state/bin/$command"
    done
}

# The process number of a daemon of this folder's, if it is running.
running() {
    local pid
    pid=$(cat "$state/$1.pid" 2>/dev/null) && grep -qs "$state/" "/proc/$pid/cmdline" && echo "$pid"
}

start() {
    if running slurmctld >/dev/null; then
        echo "$state: Slurm is running already" >&2
        exit 1
    fi
    # Every address that Slurm listens on is that of the host's name.
    if ! getent ahostsv4 "$(hostname)" | awk 'NR == 1 {ok = /^127\./} END {exit !ok}'; then
        echo "the name $(hostname) does not lead to loopback; give it 127.0.0.1 in /etc/hosts" >&2
        exit 1
    fi
    mkdir -p "$state/controller" "$state/node" "$state/bin"
    configure
    mungekey --create --force --keyfile "$state/munge.key"
    munged --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
        --pid-file "$state/munged.pid" --log-file "$state/munged.log" --seed-file "$state/munge.seed"
    slurmctld -c -f "$SLURM_CONF"
    slurmd -c -N localhost -f "$SLURM_CONF"
    for _ in {1..30}; do
        if [[ $(sinfo --noheader --format %t) == idle ]]; then
            echo "Slurm is running. To use it: export PATH=$state/bin:\$PATH"
            return
        fi
        sleep 1
    done
    stop
    echo "Slurm did not start; the logs in $state say why" >&2
    exit 1
}

stop() {
    if running slurmctld >/dev/null; then
        scancel --partition all
        for _ in {1..30}; do
            [[ $(squeue --noheader) ]] || break
            sleep 1
        done
    fi
    for daemon in slurmd slurmctld munged; do
        if pid=$(running $daemon); then
            kill "$pid"
            while running $daemon >/dev/null; do sleep 0.1; done
        fi
    done
}

"$1"
