#!/usr/bin/env bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=04:00:00
#SBATCH --requeue

# One task per GPU. After a pre-emption, the same line does only what is missing.
srun nfcds evaluate faces/ --out runs/faces setup=paper
