#!/bin/bash
# Runs one shard of a batch or a count in each task of a Slurm array:
#
#   sbatch --array=0-99 slurm-array.sh FOLDER batch plan.toml
#   sbatch --array=0-99 slurm-array.sh FOLDER count --n 21
#   qsolve merge FOLDER/shard-*
#
# Any evenly spaced range will do, such as 1-100 or 0-198:2. FOLDER must be visible from every node,
# and holds one job. A task that runs twice does no harm, and goes on where it stopped. To submit
# only some shards again, name them and say how many there are in all:
#
#   SHARDS=100 sbatch --array=7,42 slurm-array.sh FOLDER batch plan.toml
#
# QSOLVE names the program, if it is not on the nodes' PATH.
#
#SBATCH --job-name=qsolve
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if [[ $# -lt 2 || -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "usage: sbatch --array=FIRST-LAST slurm-array.sh FOLDER batch|count ARGUMENT..." >&2
    exit 2
fi
folder=$1
shift
task=$SLURM_ARRAY_TASK_ID
shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}

step=1
if [[ -z ${SHARDS:-} ]] && ((shards > 1)); then
    first=${SLURM_ARRAY_TASK_MIN:-0}
    span=$((${SLURM_ARRAY_TASK_MAX:-$((shards - 1))} - first))
    step=$((span / (shards - 1)))
    if ((span % (shards - 1) || (task - first) % step)); then
        echo "the tasks are not evenly spaced; set SHARDS to the number of shards in all" >&2
        exit 2
    fi
fi
# The remainder lets a task keep its shard when it is submitted again alone: of 1-4, task 4 has 0.
shard=$((task / step % shards))

files=(-o "$folder/shard-$shard-of-$shards.jsonl")
if [[ $1 == count ]]; then
    files=(-o "$folder/shard-$shard-of-$shards.json")
    files+=(--checkpoint "$folder/checkpoint-$shard-of-$shards.json")
fi

mkdir -p -- "$folder"
exec "${QSOLVE:-qsolve}" "$@" --threads "${SLURM_CPUS_PER_TASK:-1}" --shard "$shard/$shards" "${files[@]}"
