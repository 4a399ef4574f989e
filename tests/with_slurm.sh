#!/usr/bin/env bash
# Runs a command beside a throwaway SLURM of two nodes, with NFCDS_TEST_SLURM set.
# It needs Debian's slurmctld, slurmd, slurm-client and iproute2. This SLURM has no authentication,
# so it lives in a network namespace that has only loopback, and all its processes end with this one.
set -euo pipefail
PATH="$PATH:/usr/sbin:/sbin"
for program in slurmctld slurmd srun ip; do
  command -v $program >/dev/null || { echo "SLURM cannot start: no $program" >&2; exit 1; }
done
if [ -z "${NFCDS_TEST_SLURM:-}" ]; then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(--map-root-user)
  NFCDS_TEST_SLURM=1 exec unshare "${as_root[@]}" --net --uts --pid --mount-proc --kill-child "$0" "$@"
fi
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # with 127.0.0.1 alone, getaddrinfo resolves nothing for SLURM
hostname localhost

folder=$(mktemp -d)
export SLURM_CONF="$folder/slurm.conf"
mkdir "$folder"/{state,one,two}
echo "CgroupPlugin=cgroup/v1" > "$folder/cgroup.conf"
# SLURM hands out these files as GPUs, so that a job may ask for some.
for node in one two; do
  for i in 0 1 2 3; do ln -s /dev/null "$folder/$node-gpu$i"; done
  echo "NodeName=$node Name=gpu File=$folder/$node-gpu[0-3]"
done > "$folder/gres.conf"
cat > "$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/none
CredType=cred/none
AuthInfo=cred_expire=5
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
KillWait=2
SlurmUser=root
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/%n
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/%n.pid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=DEFAULT CPUs=4 Gres=gpu:4 State=UNKNOWN
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 Port=6820
NodeName=two NodeHostname=localhost NodeAddr=127.0.0.1 Port=6821
PartitionName=all Nodes=ALL Default=YES PriorityTier=1
PartitionName=urgent Nodes=ALL PriorityTier=2 PreemptMode=OFF
END

trap 'rm -rf "$folder"' EXIT
slurmctld -D &>> "$folder/log" &
for node in one two; do slurmd -D -N $node &>> "$folder/log" & done
for _ in {1..20}; do
  [ "$(timeout 2 sinfo -h -p all -t idle -o %D 2>/dev/null)" = 2 ] && { "$@"; exit; }
  sleep 0.5
done
cat "$folder/log" >&2
exit 1
