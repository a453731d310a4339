// A stand-in for libnvidia-ml.so.1 that answers as nvml.h says. It has four cards:
//
//   0  MIG on, with an empty slot; two NVLinks to 1, one to a switch, one down
//   1  MIG off until the next reset; two NVLinks to 0
//   2  a consumer card, with neither, and with no NUMA node
//   3  a card that has fallen off the bus
//
// Flags change it:
//
//   -DINIT=status  the start fails
//   -DCOUNT=n      there are only the first n cards
//   -DOLD          every function that an old driver may lack is left out
//   -DSHARED       three compute instances share the first GPU instance of card 0
//   -DLATE         card 3 still opens and has a name, but answers nothing else
//   -DNVSWITCH=n   eight cards, four on each of two NUMA nodes, with 12 links each;
//                  every n cards have six switches of their own
//   -DHIDDEN       the switches' addresses are not given
#include <stdio.h>
#include <string.h>

#ifndef INIT
#define INIT OK
#endif

enum { OK, INVALID_ARGUMENT = 2, NOT_SUPPORTED = 3, NOT_FOUND = 6, GPU_IS_LOST = 15 };
enum { TO_GPU, TO_SWITCH = 2 };

typedef unsigned uint;
typedef struct { const char *name; uint bus, gib, slices, instance; int numa; } device;
typedef struct { char legacy[16]; uint domain, bus, device, id, subsystem; char busId[32]; } pci;

#ifdef NVSWITCH
#define SXM(bus, node) {"NVIDIA A100-SXM4-80GB", bus, 80, .numa = node}
static device gpus[] = {SXM(1, 0), SXM(2, 0), SXM(3, 0), SXM(4, 0), SXM(5, 65), SXM(6, 65), SXM(7, 65), SXM(8, 65)};
enum { LINKS = 12, SWITCHED = 1, BOARD = NVSWITCH };
#else
static device gpus[] = {{"NVIDIA A100", 7, 80}, {"NVIDIA A100", 9, 80}, {"NVIDIA GeForce RTX 4090", 11, 24, .numa = -1}, {"NVIDIA A100"}};
enum { LINKS = 4, SWITCHED = 0, BOARD = 4 };
#endif

#ifndef COUNT
#define COUNT (sizeof gpus / sizeof *gpus)
#endif

// Each compute instance reports the slices and the memory of its whole GPU instance.
static device parts[7] = {
	{"MIG 3g.40gb", 7, 40, 3, 2}, {0}, {"MIG 2g.20gb", 7, 20, 2, 3},
#ifdef SHARED
	{"MIG 1c.3g.40gb", 7, 40, 3, 2}, {"MIG 1c.3g.40gb", 7, 40, 3, 2},
#endif
};

static int consumer(device *d) { return !SWITCHED && d == &gpus[2]; }
static int lost(device *d) { return !SWITCHED && d == &gpus[3]; }
static int to_switch(uint link) { return SWITCHED || link == 3; }

// ok is the status of a query that every card supports, and pro of one that a consumer card does not.
static int ok(device *d) { return lost(d) ? GPU_IS_LOST : OK; }
static int pro(device *d) { return consumer(d) ? NOT_SUPPORTED : ok(d); }

int nvmlInit(void) { return INIT; }
int nvmlShutdown(void) { return OK; }
int nvmlSystemGetDriverVersion(char *s, uint n) { snprintf(s, n, "550.54.15"); return OK; }
int nvmlDeviceGetCount(uint *n) { *n = COUNT; return OK; }
int nvmlDeviceGetName(device *d, char *s, uint n) { snprintf(s, n, "%s", d->name); return OK; }

int nvmlDeviceGetHandleByIndex(uint i, device **d) {
#ifndef LATE
	if (lost(&gpus[i])) return GPU_IS_LOST;
#endif
	*d = &gpus[i];
	return OK;
}

#ifndef OLD
int nvmlSystemGetCudaDriverVersion(int *v) { *v = 12040; return OK; }
int nvmlDeviceGetMemoryInfo(device *d, unsigned long long *total) { *total = (unsigned long long)d->gib << 30; return ok(d); }
int nvmlDeviceGetCudaComputeCapability(device *d, int *major, int *minor) { *major = 8; *minor = consumer(d) ? 9 : 0; return ok(d); }
int nvmlDeviceGetMaxPcieLinkGeneration(device *d, uint *n) { *n = 4; return ok(d); }
int nvmlDeviceGetMaxPcieLinkWidth(device *d, uint *n) { *n = 16; return ok(d); }
int nvmlDeviceGetPciInfo(device *d, pci *p) { p->bus = d->bus; return ok(d); }
int nvmlDeviceGetMaxMigDeviceCount(device *d, uint *n) { *n = 7; return OK; }
int nvmlDeviceGetAttributes(device *d, uint *fields) { fields[6] = d->slices; return OK; }
int nvmlDeviceGetGpuInstanceId(device *d, uint *id) { *id = d->instance; return d->slices ? OK : NOT_SUPPORTED; }

// This applies only to platforms where the GPUs are themselves NUMA nodes.
int nvmlDeviceGetNumaNodeId(device *d, uint *n) { return NOT_SUPPORTED; }

int nvmlDeviceGetMemoryAffinity(device *d, uint words, unsigned long *nodes, uint scope) {
	enum { BITS = 8 * sizeof *nodes };
	if (words == 0 || scope > 1) return INVALID_ARGUMENT;
	memset(nodes, 0, words * sizeof *nodes);
	if (d->numa >= 0 && d->numa / BITS < words) nodes[d->numa / BITS] = 1ul << d->numa % BITS;
	return ok(d);
}

int nvmlDeviceGetMigMode(device *d, uint *current, uint *pending) {
	*current = !SWITCHED && d == &gpus[0];
	*pending = !SWITCHED;
	return pro(d);
}

int nvmlDeviceGetMigDeviceHandleByIndex(device *d, uint slot, device **part) {
	if (!parts[slot].name) return NOT_FOUND;
	*part = &parts[slot];
	return OK;
}

int nvmlDeviceGetNvLinkState(device *d, uint link, uint *active) {
	if (link >= LINKS) return INVALID_ARGUMENT;
	*active = SWITCHED || link < 2 || (link == 3 && d == &gpus[0]);
	return pro(d);
}

int nvmlDeviceGetNvLinkRemoteDeviceType(device *d, uint link, uint *type) {
	*type = to_switch(link) ? TO_SWITCH : TO_GPU;
	return pro(d);
}

int nvmlDeviceGetNvLinkRemotePciInfo(device *d, uint link, pci *p) {
#ifdef HIDDEN
	if (to_switch(link)) return NOT_SUPPORTED;
#endif
	p->bus = to_switch(link) ? 200 + 6 * ((d - gpus) / BOARD) + link / 2 : gpus[d == &gpus[0]].bus;
	return pro(d);
}

int nvmlDeviceGetTopologyCommonAncestor(device *a, device *b, uint *level) {
	*level = a->numa == b->numa ? 10 : 50;
	return pro(a);
}
#endif
