#!/usr/bin/env bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60

# First, on a machine with a network: nfcds fetch setup=paper
# Then: sbatch evaluate.sbatch [IMAGES --out FOLDER SETTINGS...]
(($#)) || set -- faces/ --out runs/faces setup=paper trainer.accelerator=gpu

# SLURM requeues the job if it is pre-empted, and this does so a minute before its time is up.
# The same line then does only what is missing.
trap 'scontrol requeue "$SLURM_JOB_ID"' USR1
srun --kill-on-bad-exit nfcds evaluate "$@" &
wait $!
