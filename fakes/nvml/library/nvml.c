// A libnvidia-ml.so.1 that knows nothing by itself. It puts each question to
// the socket that lies beside it, and shapes the answer as NVML would.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#ifndef MSG_NOSIGNAL
#define MSG_NOSIGNAL 0
#endif

enum { SUCCESS, UNINITIALIZED, INVALID_ARGUMENT, NOT_SUPPORTED, NOT_FOUND = 6, INSUFFICIENT_SIZE, DRIVER_NOT_LOADED = 9, GPU_IS_LOST = 15, GPU_NOT_FOUND = 28 };

// The wire format, which root.go and facts.go share.
enum { ASK_INIT, ASK_COUNT, ASK_DESCRIBE, ASK_FIND };
struct handle { uint16_t card, instance; };
struct question { uint32_t kind, flags; struct handle handle; char uuid[96]; };
struct facts {
	int32_t status;
	struct handle handle;
	uint32_t count, memory_mib, major, minor, architecture, mig, profile, start, slices;
	char uuid[96], name[96];
};

// A MIG device, its GPU instance and its compute instance all have one handle.
typedef uintptr_t device;
static device pack(struct handle h) { return (device)h.card << 16 | h.instance; }
static struct handle unpack(device d) { return (struct handle){d >> 16, d & 0xffff}; }
static device card_of(device d) { return d >> 16 << 16; }
static int is_instance(device d) { return d != card_of(d); }

static _Atomic int sessions;

static int connect_to(struct sockaddr_un *address) {
	for (;;) {
		int fd = socket(AF_UNIX, SOCK_STREAM, 0);
		if (fd < 0 || connect(fd, (struct sockaddr *)address, sizeof *address) == 0) return fd;
		int interrupted = errno == EINTR;
		close(fd);
		if (!interrupted) return -1;
	}
}

// dial connects to the socket in this library's folder.
static int dial(void) {
	Dl_info self;
	if (!dladdr((void *)dial, &self)) return -1;
	const char *slash = strrchr(self.dli_fname, '/');
	int length = slash ? slash + 1 - self.dli_fname : 0;
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	if (snprintf(address.sun_path, sizeof address.sun_path, "%.*snvml.sock", length, self.dli_fname) < (int)sizeof address.sun_path) {
		return connect_to(&address);
	}

	// The path is too long for an address, so go by the open folder.
	char path[PATH_MAX];
	snprintf(path, sizeof path, "%.*s", length, self.dli_fname);
	int folder = open(path, O_RDONLY | O_CLOEXEC);
	if (folder < 0) return -1;
	snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/nvml.sock", folder);
	int fd = connect_to(&address);
	close(folder);
	return fd;
}

static int ask(struct question q, struct facts *f) {
	if (q.kind != ASK_INIT && sessions == 0) return UNINITIALIZED;
	int fd = dial();
	if (fd < 0) return DRIVER_NOT_LOADED;
	ssize_t n;
	while ((n = send(fd, &q, sizeof q, MSG_NOSIGNAL)) < 0 && errno == EINTR) {}
	size_t got = 0;
	for (int sent = n == sizeof q; sent && got < sizeof *f;) {
		n = read(fd, (char *)f + got, sizeof *f - got);
		if (n > 0) got += n;
		else if (n == 0 || errno != EINTR) break;
	}
	close(fd);
	return got == sizeof *f ? f->status : DRIVER_NOT_LOADED;
}

#define TRY(call) do { int status_ = (call); if (status_ != SUCCESS) return status_; } while (0)
#define NEED(condition, otherwise) TRY((condition) ? SUCCESS : (otherwise))
// DESCRIBE declares f, the facts of a device, for a function that fills in out.
#define DESCRIBE(d, out) struct facts f; NEED(out, INVALID_ARGUMENT); TRY(describe(d, &f))

static int describe(device d, struct facts *f) { return ask((struct question){.kind = ASK_DESCRIBE, .handle = unpack(d)}, f); }

static int put(const char *text, char *out, unsigned size) {
	NEED(out, INVALID_ARGUMENT);
	NEED(strlen(text) < size, INSUFFICIENT_SIZE);
	strcpy(out, text);
	return SUCCESS;
}

// The system.

static int init(unsigned flags) {
	struct facts f;
	TRY(ask((struct question){.kind = ASK_INIT, .flags = flags}, &f));
	sessions++;
	return SUCCESS;
}

int nvmlInit(void) { return init(0); }
int nvmlInit_v2(void) { return init(0); }
int nvmlInitWithFlags(unsigned flags) { return init(flags); }
int nvmlShutdown(void) { NEED(sessions > 0, UNINITIALIZED); sessions--; return SUCCESS; }
int nvmlSystemGetDriverVersion(char *out, unsigned size) { return put("580.105.08", out, size); }
int nvmlSystemGetCudaDriverVersion(int *out) { NEED(out, INVALID_ARGUMENT); *out = 13000; return SUCCESS; }
int nvmlSystemGetCudaDriverVersion_v2(int *out) { return nvmlSystemGetCudaDriverVersion(out); }

const char *nvmlErrorString(int status) {
	switch (status) {
	case SUCCESS: return "Success";
	case UNINITIALIZED: return "Uninitialized";
	case INVALID_ARGUMENT: return "Invalid Argument";
	case NOT_SUPPORTED: return "Not Supported";
	case NOT_FOUND: return "Not Found";
	case INSUFFICIENT_SIZE: return "Insufficient Size";
	case DRIVER_NOT_LOADED: return "Driver Not Loaded";
	case GPU_IS_LOST: return "GPU is lost";
	case GPU_NOT_FOUND: return "No GPUs were found";
	default: return "Unknown Error";
	}
}

// Finding devices.

int nvmlDeviceGetCount_v2(unsigned *out) {
	struct facts f;
	NEED(out, INVALID_ARGUMENT);
	TRY(ask((struct question){.kind = ASK_COUNT}, &f));
	*out = f.count;
	return SUCCESS;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, device *out) {
	NEED(index < 0xffff, INVALID_ARGUMENT);
	DESCRIBE(pack((struct handle){index + 1, 0}), out);
	*out = pack(f.handle);
	return SUCCESS;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, device *out) {
	struct question q = {.kind = ASK_FIND};
	struct facts f;
	NEED(uuid && out, INVALID_ARGUMENT);
	NEED(put(uuid, q.uuid, sizeof q.uuid) == SUCCESS, NOT_FOUND);
	TRY(ask(q, &f));
	*out = pack(f.handle);
	return SUCCESS;
}

// Describing a device.

struct memory { uint64_t total, free, used; };
struct pci { char legacy_id[16]; uint32_t domain, bus, device, product, subsystem; char id[32]; };

int nvmlDeviceGetName(device d, char *out, unsigned size) { DESCRIBE(d, out); return put(f.name, out, size); }
int nvmlDeviceGetUUID(device d, char *out, unsigned size) { DESCRIBE(d, out); return put(f.uuid, out, size); }
int nvmlDeviceGetIndex(device d, unsigned *out) { DESCRIBE(d, out); *out = f.handle.card - 1; return SUCCESS; }
int nvmlDeviceGetMinorNumber(device d, unsigned *out) { return nvmlDeviceGetIndex(d, out); }
int nvmlDeviceGetArchitecture(device d, unsigned *out) { DESCRIBE(d, out); *out = f.architecture; return SUCCESS; }
int nvmlDeviceGetBrand(device d, int *out) { DESCRIBE(d, out); *out = 2; return SUCCESS; }

int nvmlDeviceGetCudaComputeCapability(device d, int *major, int *minor) {
	DESCRIBE(d, major && minor);
	*major = f.major;
	*minor = f.minor;
	return SUCCESS;
}

int nvmlDeviceGetMemoryInfo(device d, struct memory *out) {
	DESCRIBE(d, out);
	*out = (struct memory){.total = (uint64_t)f.memory_mib << 20, .free = (uint64_t)f.memory_mib << 20};
	return SUCCESS;
}

int nvmlDeviceGetPciInfo_v3(device d, struct pci *out) {
	DESCRIBE(d, out);
	*out = (struct pci){.bus = f.handle.card};
	snprintf(out->legacy_id, sizeof out->legacy_id, "0000:%02X:00.0", f.handle.card);
	snprintf(out->id, sizeof out->id, "00000000:%02X:00.0", f.handle.card);
	return SUCCESS;
}

// MIG. A card has the profiles and placements of its instances, and no others.

struct placement { uint32_t start, size; };
struct attributes { uint32_t engines[6], gpu_slices, compute_slices; uint64_t memory_mib; };
struct gpu_profile { uint32_t id, p2p, slices, instances, engines[6]; uint64_t memory_mib; };
struct compute_profile { uint32_t id, slices, instances, engines[6]; };
struct gpu_instance { device card; uint32_t id, profile; struct placement placement; };
struct compute_instance { device card, gpu_instance; uint32_t id, profile; struct placement placement; };

#define DESCRIBE_INSTANCE(d, out) DESCRIBE(d, out); NEED(is_instance(d), NOT_SUPPORTED)

int nvmlDeviceGetMigMode(device d, unsigned *current, unsigned *pending) {
	DESCRIBE(d, current && pending);
	NEED(f.mig, NOT_SUPPORTED);
	*current = *pending = 1;
	return SUCCESS;
}

static int instance(device d, unsigned index, device *out) {
	NEED(!is_instance(d) && index < 0xffff, INVALID_ARGUMENT);
	DESCRIBE(d + index + 1, out);
	*out = pack(f.handle);
	return SUCCESS;
}

int nvmlDeviceGetMaxMigDeviceCount(device d, unsigned *out) { DESCRIBE(d, out); *out = f.count; return SUCCESS; }
int nvmlDeviceGetMigDeviceHandleByIndex(device d, unsigned index, device *out) { return instance(d, index, out); }
int nvmlDeviceGetGpuInstanceById(device d, unsigned id, device *out) { return instance(d, id, out); }
int nvmlDeviceIsMigDeviceHandle(device d, unsigned *out) { DESCRIBE(d, out); *out = is_instance(d); return SUCCESS; }
int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(device d, device *out) { DESCRIBE_INSTANCE(d, out); *out = card_of(d); return SUCCESS; }
int nvmlDeviceGetGpuInstanceId(device d, unsigned *out) { DESCRIBE_INSTANCE(d, out); *out = f.handle.instance - 1; return SUCCESS; }
int nvmlDeviceGetComputeInstanceId(device d, unsigned *out) { DESCRIBE_INSTANCE(d, out); *out = 0; return SUCCESS; }

int nvmlDeviceGetAttributes_v2(device d, struct attributes *out) {
	DESCRIBE_INSTANCE(d, out);
	*out = (struct attributes){.gpu_slices = f.slices, .compute_slices = f.slices, .memory_mib = f.memory_mib};
	return SUCCESS;
}

// survey sums up a card's instances of one profile. It writes their placements, if given room for them all.
static int survey(device d, unsigned profile, struct gpu_profile *out, struct placement *placements) {
	DESCRIBE(d, out);
	*out = (struct gpu_profile){.id = profile};
	for (unsigned i = 1, count = f.count; i <= count; i++) {
		TRY(describe(d + i, &f));
		if (f.profile != profile) continue;
		if (placements) placements[out->instances] = (struct placement){f.start, f.slices};
		out->instances++;
		out->slices = f.slices;
		out->memory_mib = f.memory_mib;
	}
	return out->instances ? SUCCESS : NOT_SUPPORTED;
}

int nvmlDeviceGetGpuInstanceProfileInfo(device d, unsigned profile, struct gpu_profile *out) { return survey(d, profile, out, NULL); }

int nvmlDeviceGetGpuInstancePossiblePlacements_v2(device d, unsigned profile, struct placement *out, unsigned *count) {
	struct gpu_profile found;
	NEED(count, INVALID_ARGUMENT);
	TRY(survey(d, profile, &found, out));
	*count = found.instances;
	return SUCCESS;
}

int nvmlGpuInstanceGetInfo(device d, struct gpu_instance *out) {
	DESCRIBE_INSTANCE(d, out);
	*out = (struct gpu_instance){card_of(d), f.handle.instance - 1, f.profile, {f.start, f.slices}};
	return SUCCESS;
}

int nvmlGpuInstanceGetComputeInstanceById(device d, unsigned id, device *out) {
	DESCRIBE_INSTANCE(d, out);
	NEED(id == 0, NOT_FOUND);
	*out = d;
	return SUCCESS;
}

int nvmlGpuInstanceGetComputeInstanceProfileInfo(device d, unsigned profile, unsigned engine, struct compute_profile *out) {
	DESCRIBE_INSTANCE(d, out);
	NEED(profile == f.profile && engine == 0, NOT_SUPPORTED);
	*out = (struct compute_profile){.id = profile, .slices = f.slices, .instances = 1};
	return SUCCESS;
}

int nvmlComputeInstanceGetInfo_v2(device d, struct compute_instance *out) {
	DESCRIBE_INSTANCE(d, out);
	*out = (struct compute_instance){card_of(d), d, 0, f.profile, {0, f.slices}};
	return SUCCESS;
}
