#!/bin/bash
# check.sh PROGRAM
# Submits real jobs to the cluster that cluster.sh has started.
set -euo pipefail

RENDER=$(realpath "$1")
export RENDER
submit=$PWD/examples/slurm/submit
# shellcheck source=tests/support/checks.sh
. tests/support/checks.sh

# All that a shell, getopt, sbatch or Slurm's file patterns might take for more than text.
odd=$'it\'s "a" $(touch pwned) `b` $HOME %j %A ; * \n#SBATCH --hold\nend'

# The frame that is named takes some seconds, so that it can be stopped midway.
write_scene() {
    cat >"$1" <<'END'
param label = ""
param slow_frame = 1
film { size = 64; samples = frame == slow_frame ? 8000 : 4; precision = "float" }
sphere { center = [sin(frame) / 4, 0, 0]; radius = 0.3 }
environment { color = 0.5 }
plane { }
END
}

await() {
    local tries
    for ((tries = 0; tries < 3000; tries++)); do
        "$@" && return
        sleep 0.1
    done
    squeue >&2
    tail slurm-*.out >&2
    fail "still not so after five minutes: $*"
}

# job_field JOB FIELD, by squeue's names.
job_field() {
    squeue --noheader --states=all --array --jobs="$1" --Format="$2:200" | sort -u | xargs
}

has_state() {
    [[ $(job_field "$1" State) == "$2" ]]
}

queue_is_empty() {
    [[ ! $(squeue --noheader) ]]
}

exists() {
    [[ -e $1 ]]
}

expect_completed() {
    await queue_is_empty
    has_state "$1" COMPLETED || fail "job $1 is $(job_field "$1" State): $(tail slurm-*.out)"
}

# Slurm has started the task a second time, and it did not begin again from no samples.
expect_resumed() {
    expect_equal "$(job_field "$1" RestartCnt)" 1
    grep -q 'at [1-9][0-9]* of [0-9]* samples' "slurm-$1.out" || fail "$1 did not resume: $(<"slurm-$1.out")"
}

a_requeued_shard_resumes_and_the_merge_is_right() {
    local merge array shards scene="-$odd.scn" options=(-d cpu -D "label=$odd" -D slow_frame=7 -I : -I '')
    local command=("$submit" --shards 2 -f 7 --checkpoint 0.1 -o "$odd/##.exr" -o a.png "${options[@]}")
    mkdir "$odd"
    cd "$odd"
    write_scene "./$scene"
    merge=$("${command[@]}" -- "$scene")
    array=$(job_field "$merge" Dependency | grep -o '[0-9]\+')

    await exists "$odd/##.exr.shards/frame7-2of2.exr.checkpoint"
    scontrol requeue "${array}_2"
    expect_completed "$merge"
    expect_resumed "${array}_2"

    "$RENDER" -q -f 7 -o whole.exr "${options[@]}" -- "$scene"
    cp "$odd/07.exr" merged.exr
    idiff -q -fail 1e-5 -warn 1e-5 whole.exr merged.exr || fail "the merged image differs"
    grep -qzF "$odd" merged.exr || fail "the param's value was changed"
    [[ -s a.png && ! -e pwned ]] || fail "these are the wrong files: $(ls)"

    # The same command again only merges.
    shards=$(stat -c '%i %y' "$odd"/*.shards/*)
    rm "$odd/07.exr"
    expect_completed "$("${command[@]}" -- "$scene")"
    expect_equal "$(stat -c '%i %y' "$odd"/*.shards/*)" "$shards"
    cmp "$odd/07.exr" merged.exr
}

# No checkpoint is due by the clock, so only Slurm's SIGTERM can have made one.
a_preempted_task_skips_its_finished_frames_and_resumes() {
    local array first options=(-d cpu -D "label=$odd" -D slow_frame=2003 --frames "02001-2005:2,2003,9")
    write_scene a.scn
    array=$("$submit" a.scn --tasks 1 --checkpoint 3600 -o "$odd/%04d.exr" "${options[@]}")
    await exists "$odd/2001.exr"
    first=$(stat -c '%i %y' "$odd/2001.exr")
    sbatch --quiet --wait --partition=urgent --exclusive --wrap true
    expect_completed "$array"
    expect_resumed "${array}_1"
    expect_equal "$(stat -c '%i %y' "$odd/2001.exr")" "$first"

    "$RENDER" -q a.scn -o whole/%04d.exr "${options[@]}"
    diff -r whole "$odd"
}

tasks_share_out_the_frames() {
    write_scene a.scn
    expect_completed "$("$submit" a.scn -qd cpu --tasks=3 -f 2-8 -o 'out/#.png')"
    expect_equal "$(echo slurm-*.out | wc -w)" 3
    "$RENDER" -q a.scn -d cpu -f 2-8 -o 'whole/#.png'
    diff -r whole out
}

tasks_share_out_the_jobs_and_resume_them() {
    local array first command=("$submit" a.scn -d cpu --jobs "$odd" --tasks 2 --keep-going -f 2-3)
    write_scene a.scn
    printf '%s\n' '{"lable": 1}' '{"label": "a"}' '' '{"label": "b"}' '{"label": "c"}' >"$odd"
    array=$("${command[@]}" -o 'out/{label}/#.png')
    await queue_is_empty
    expect_equal "$(job_field "${array}_1" State) $(job_field "${array}_2" State)" "FAILED COMPLETED"
    expect_part "$(<"slurm-${array}_1.out")" "job 1: error: the scene has no param 'lable'"
    "$RENDER" -q a.scn -d cpu --jobs "$odd" --keep-going -f 2-3 -o 'whole/{label}/#.png' 2>/dev/null || true
    expect_equal "$(echo out/*/*)" "out/a/2.png out/a/3.png out/b/2.png out/b/3.png out/c/2.png out/c/3.png"
    diff -r whole out

    first=$(stat -c '%i %y' out/[ab]/*)
    rm out/c/3.png
    "${command[@]}" -o 'out/{label}/#.png' >/dev/null
    await queue_is_empty
    expect_equal "$(stat -c '%i %y' out/[ab]/*)" "$first"
    diff -r whole out
}

each_task_asks_for_one_gpu_and_the_merge_for_none() {
    local array merge
    write_scene a.scn
    array=$("$submit" a.scn -f 1001-2500 -o %04d.exr --slurm --hold)
    expect_equal "$(job_field "$array" tres-per-node)" gres:gpu:1
    expect_equal "$(squeue --noheader --array | wc -l)" 1000
    expect_part "$(scontrol show job "$array")" --device=cuda
    printf '{}\n%.0s' {1..250} >list
    array=$("$submit" a.scn --jobs list -o '{job}.png' --slurm --hold)
    expect_equal "$(job_field "$array" tres-per-node) $(job_field "$array" ArrayTaskID)" "gres:gpu:1 1 2 3"
    merge=$("$submit" a.scn --shards 2 -o a.exr --slurm --hold --slurm --gres=gpu:2 --merge-slurm -c2)
    expect_equal "$(job_field "$merge" tres-per-node) $(job_field "$merge" cpus-per-task)" "N/A 2"
    merge=$("$submit" a.scn --shards 2 -o a.exr --slurm --hold --slurm --gpus=2 --slurm --cpus-per-gpu=1)
    array=$(job_field "$merge" Dependency | grep -o '[0-9]\+')
    expect_equal "$(job_field "$array" tres-per-job) $(job_field "$array" tres-per-node)" "gres:gpu:2 N/A"
    expect_equal "$(job_field "$merge" tres-per-job)" N/A
    scancel --me
    await queue_is_empty
}

a_failed_shard_cancels_the_merge() {
    local merge
    echo 'sphear {}' >a.scn
    merge=$("$submit" a.scn --shards 2 -d cpu -o a.exr --no-check)
    await queue_is_empty
    expect_equal "$(job_field "$merge" State)" CANCELLED
    expect_part "$(cat slurm-*_1.out)" "a.scn:1:1: error"
}

# --clusters needs Slurm's database, so stand-ins take the array, refuse the merge and keep notes.
the_merge_and_its_undoing_go_to_the_arrays_cluster() {
    write_scene a.scn
    cat >sbatch <<'END'
#!/bin/sh
case $* in *--array*) echo '7;far' ;; *) echo "$*" >merge && exit 1 ;; esac
END
    printf '#!/bin/sh\necho "$*" >cancelled\n' >scancel
    chmod +x sbatch scancel
    PATH=$PWD:$PATH expect_failure 3 "" "$submit" a.scn --shards 2 -o a.exr --slurm -Mnear,far
    expect_part "$(<merge)" "--clusters=far --dependency=afterok:7 "
    expect_equal "$(<cancelled)" "--clusters=far 7"
}

slips_leave_nothing_in_the_queue() {
    local held=("$submit" --slurm --hold)
    write_scene a.scn
    expect_failure 1 "cannot read 'b.scn'" "${held[@]}" b.scn --shards 2 -o a.exr
    expect_failure 2 "every frame would be written" "${held[@]}" a.scn -f 1-2 -o a.exr
    expect_failure 2 "not '5-1'" "${held[@]}" a.scn -f 5-1 -o %04d.exr
    expect_failure 2 "one frame" "${held[@]}" a.scn --shards 2 -f 1-2 -o %04d.exr
    expect_failure 2 "whole number" "${held[@]}" a.scn --shards 0 -o a.exr
    expect_failure 2 "--time-limit" "${held[@]}" a.scn --shards 2 -o a.exr --time-limit 1
    expect_failure 2 "--frames or --shards" "${held[@]}" a.scn -o a.exr
    expect_failure 2 "give -o" "${held[@]}" a.scn --shards 2
    expect_failure 2 "standard input" "${held[@]}" - --shards 2 -o a.exr
    expect_failure 2 "same --stats" "${held[@]}" a.scn --shards 2 -o a.exr --stats s.json
    expect_failure 2 "--sample-count" "${held[@]}" a.scn --shards 2 -o a.exr --sample-count 1
    expect_failure 3 "Invalid job array" "${held[@]}" a.scn --shards 1001 -o a.exr
    expect_failure 3 "nvalid partition" "${held[@]}" a.scn --shards 2 -o a.exr --merge-slurm -pnone
    printf '{"lable": 1}\n{}\n' >list
    expect_failure 1 "no param 'lable'" "${held[@]}" a.scn --jobs list -o '{job}.png'
    expect_failure 2 "every job would be written" "${held[@]}" a.scn --jobs list -o a.png
    expect_failure 2 "to be a file" "${held[@]}" a.scn --jobs - -o '{job}.png'
    expect_failure 2 "cannot go with --jobs" "${held[@]}" a.scn --jobs list --shards 2 -o '{job}.exr'
    expect_failure 2 "--part is not" "${held[@]}" a.scn --jobs list --part 1/2 -o '{job}.png'
    queue_is_empty || fail "jobs are left: $(squeue)"
}

run_checks "$FARM" slips_leave_nothing_in_the_queue each_task_asks_for_one_gpu_and_the_merge_for_none \
    tasks_share_out_the_frames tasks_share_out_the_jobs_and_resume_them a_failed_shard_cancels_the_merge \
    the_merge_and_its_undoing_go_to_the_arrays_cluster \
    a_requeued_shard_resumes_and_the_merge_is_right \
    a_preempted_task_skips_its_finished_frames_and_resumes
