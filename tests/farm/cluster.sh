#!/bin/bash
# cluster.sh COMMAND...
# Runs a command beside a Slurm of one node, which has two CPUs and two pretended GPUs.
#
# All of it runs in namespaces of its own. Its network has only loopback, so it can neither reach nor
# disturb a real Slurm, and the kernel ends every daemon and job when this script ends, however it does.
set -euo pipefail
PATH=$PATH:/usr/sbin

if [[ ! ${FARM:-} || $$ != 1 ]]; then
    FARM=$(mktemp -d)
    export FARM
    trap 'rm -rf "$FARM"' EXIT
    as_user=()
    ((EUID == 0)) || as_user=(--map-current-user --keep-caps)
    setpriv --pdeathsig KILL unshare "${as_user[@]}" --net --uts --pid --mount-proc --kill-child "$0" "$@"
    exit
fi

# Settings meant for a real cluster.
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SINFO_@}" "${!SCANCEL_@}"
export SLURM_CONF=$FARM/slurm.conf

write_settings() {
    cat >"$SLURM_CONF" <<END
ClusterName=farm
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
# A requeued job waits for as long as its credential lasts.
AuthInfo=socket=$FARM/munge.socket,cred_expire=5
StateSaveLocation=$FARM/state
SlurmdSpoolDir=$FARM/spool
SlurmctldPidFile=$FARM/slurmctld.pid
SlurmdPidFile=$FARM/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1
SlurmdParameters=config_overrides
# submit must not count on what a cluster may have switched off.
JobRequeue=0
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 Gres=gpu:2
PartitionName=spare Nodes=localhost PriorityTier=1 Default=YES
PartitionName=urgent Nodes=localhost PriorityTier=2
END
    printf 'Name=gpu File=%s\n' /dev/null /dev/zero >"$FARM/gres.conf"
}

await() {
    local tries
    for ((tries = 0; tries < 300; tries++)); do
        "$@" && return
        sleep 0.1
    done
    tail "$FARM"/*.log >&2
    echo "$0: the cluster did not start" >&2
    return 1
}

node_is_idle() {
    [[ $(sinfo --noheader --partition=spare --format=%T 2>/dev/null) == idle ]]
}

start() {
    hostname localhost
    ip link set lo up
    # Slurm resolves no IPv4 address on a machine whose only one is 127.0.0.1.
    ip address add 127.0.0.2/8 dev lo
    chmod 755 "$FARM"
    mkdir "$FARM/state" "$FARM/spool"
    mungekey --create --keyfile="$FARM/munge.key"
    munged --foreground --socket="$FARM/munge.socket" --key-file="$FARM/munge.key" \
        --pid-file="$FARM/munged.pid" --seed-file="$FARM/munged.seed" &>"$FARM/munged.log" &
    await test -S "$FARM/munge.socket"
    slurmctld -D &>"$FARM/slurmctld.log" &
    slurmd -D &>"$FARM/slurmd.log" &
    await node_is_idle
}

write_settings
start
"$@"
