# make test-farm: examples/slurm at work on a real Slurm of one node.

test-farm: $(BUILD)/render
	@.ci/install slurmctld slurmd slurm-client munge iproute2 openimageio-tools
	@tests/farm/cluster.sh tests/farm/check.sh $(BUILD)/render

.PHONY: test-farm
