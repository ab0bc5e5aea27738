#!/bin/bash
# Runs one shard of a batch or a count in each task of a Slurm array:
#
#   sbatch --array=0-99 slurm-array.sh FOLDER batch plan.toml
#   sbatch --array=0-99 slurm-array.sh FOLDER count --n 21
#   qsolve merge FOLDER/shard-*
#
# Any evenly spaced range will do, such as 1-100 or 0-198:2. FOLDER must be visible from every node,
# and holds one job. A task that runs twice does no harm, and goes on where it stopped. FOLDER
# remembers its array, so to submit only some tasks again, name them:
#
#   sbatch --array=7,42 slurm-array.sh FOLDER batch plan.toml
#
# If the first array has only some of the shards, SHARDS says how many there are in all.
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
count=$SLURM_ARRAY_TASK_COUNT
lowest=${SLURM_ARRAY_TASK_MIN:-0}
highest=${SLURM_ARRAY_TASK_MAX:-$((count - 1))}

refuse() {
    echo "$1" >&2
    exit 2
}

if [[ -e $folder/array ]]; then
    read -r shards first step <"$folder/array"
else
    shards=${SHARDS:-$count} first=0 step=1
    if ((shards == count)); then
        first=$lowest
        step=$((count > 1 ? (highest - lowest) / (count - 1) : 1))
        if ((highest != first + (count - 1) * step || (task - first) % step)); then
            refuse "the tasks are not evenly spaced; set SHARDS to the number of shards in all"
        fi
    fi
fi

# Without SHARDS, only its range tells another array from a part of this one.
is_in_range=$((lowest >= first && highest < first + shards * step))
if ((${SHARDS:-$shards} != shards || (task - first) % step)) || [[ -z ${SHARDS:-} && $is_in_range == 0 ]]; then
    refuse "$folder holds the $shards shards of another array; name another folder"
fi
for file in "$folder"/{shard,checkpoint}-*-of-*.json*; do
    if [[ -e $file && $file != *-of-$shards.json && $file != *-of-$shards.jsonl ]]; then
        refuse "$file is not one of $shards shards; set SHARDS to their number, or name another folder"
    fi
done

mkdir -p -- "$folder"
if [[ ! -e $folder/array ]]; then
    # Tasks start together, and none may read half of this.
    echo "$shards $first $step" >"$folder/.array-$HOSTNAME-$$"
    mv -f -- "$folder/.array-$HOSTNAME-$$" "$folder/array"
fi

# Of the tasks 1-4, task 4 has shard 0.
shard=$((task / step % shards))

files=(-o "$folder/shard-$shard-of-$shards.jsonl")
if [[ $1 == count ]]; then
    files=(-o "$folder/shard-$shard-of-$shards.json")
    files+=(--checkpoint "$folder/checkpoint-$shard-of-$shards.json")
fi

exec "${QSOLVE:-qsolve}" "$@" --threads "${SLURM_CPUS_PER_TASK:-1}" --shard "$shard/$shards" "${files[@]}"
