// A stand-in for libnvidia-ml.so.1 with four devices:
//
//   0  MIG on, with an empty slot; two NVLinks to 1, one to a switch, one down
//   1  MIG off until the next reset; two NVLinks to 0
//   2  a consumer card, which supports neither
//   3  a card that has fallen off the bus
//
// -DINIT=status makes the start fail, -DCOUNT=n hides devices, and -DOLD leaves
// out every function that an old driver may lack.
#include <stdio.h>

#ifndef INIT
#define INIT OK
#endif
#ifndef COUNT
#define COUNT 4
#endif

enum { OK, INVALID_ARGUMENT = 2, NOT_SUPPORTED = 3, NOT_FOUND = 6, GPU_IS_LOST = 15 };

typedef unsigned uint;
typedef struct { const char *name; uint bus, gib, slices; } device;
typedef struct { char legacy[16]; uint domain, bus, device, id, subsystem; char busId[32]; } pci;

static device gpus[] = {{"NVIDIA A100", 7, 80}, {"NVIDIA A100", 9, 80}, {"NVIDIA GeForce RTX 4090", 11, 24}};
static device parts[] = {{"MIG 3g.40gb", 7, 40, 3}, {0}, {"MIG 2g.20gb", 7, 20, 2}};

#define CONSUMER (&gpus[2])

int nvmlInit(void) { return INIT; }
int nvmlShutdown(void) { return OK; }
int nvmlSystemGetDriverVersion(char *s, uint n) { snprintf(s, n, "550.54.15"); return OK; }
int nvmlDeviceGetCount(uint *n) { *n = COUNT; return OK; }
int nvmlDeviceGetName(device *d, char *s, uint n) { snprintf(s, n, "%s", d->name); return OK; }

int nvmlDeviceGetHandleByIndex(uint i, device **d) {
	if (i == 3) return GPU_IS_LOST;
	*d = &gpus[i];
	return OK;
}

#ifndef OLD
int nvmlSystemGetCudaDriverVersion(int *v) { *v = 12040; return OK; }
int nvmlDeviceGetMemoryInfo(device *d, unsigned long long *total) { *total = (unsigned long long)d->gib << 30; return OK; }
int nvmlDeviceGetCudaComputeCapability(device *d, int *major, int *minor) { *major = 8; *minor = d == CONSUMER ? 9 : 0; return OK; }
int nvmlDeviceGetMaxPcieLinkGeneration(device *d, uint *n) { *n = 4; return OK; }
int nvmlDeviceGetMaxPcieLinkWidth(device *d, uint *n) { *n = 16; return OK; }
int nvmlDeviceGetNumaNodeId(device *d, uint *n) { *n = 0; return d == CONSUMER ? NOT_SUPPORTED : OK; }
int nvmlDeviceGetPciInfo(device *d, pci *p) { p->bus = d->bus; return OK; }
int nvmlDeviceGetMaxMigDeviceCount(device *d, uint *n) { *n = 3; return OK; }
int nvmlDeviceGetAttributes(device *d, uint *fields) { fields[6] = d->slices; return OK; }

int nvmlDeviceGetMigMode(device *d, uint *current, uint *pending) {
	if (d == CONSUMER) return NOT_SUPPORTED;
	*current = d == &gpus[0];
	*pending = 1;
	return OK;
}

int nvmlDeviceGetMigDeviceHandleByIndex(device *d, uint slot, device **part) {
	if (!parts[slot].name) return NOT_FOUND;
	*part = &parts[slot];
	return OK;
}

int nvmlDeviceGetNvLinkState(device *d, uint link, uint *active) {
	if (d == CONSUMER) return NOT_SUPPORTED;
	if (link >= 4) return INVALID_ARGUMENT;
	*active = link < 2 || (link == 3 && d == &gpus[0]);
	return OK;
}

int nvmlDeviceGetNvLinkRemotePciInfo(device *d, uint link, pci *p) {
	p->bus = link == 3 ? 200 : gpus[d == &gpus[0]].bus;
	return OK;
}

int nvmlDeviceGetTopologyCommonAncestor(device *a, device *b, uint *level) {
	if (a == CONSUMER) return NOT_SUPPORTED;
	*level = b == CONSUMER ? 50 : 10;
	return OK;
}
#endif
