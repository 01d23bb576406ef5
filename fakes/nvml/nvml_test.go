//go:build cgo

package nvml_test

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	_ "plugin" // Makes this program bind every function at launch, as wedge does.
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/NVIDIA/go-nvlib/pkg/nvlib/device"
	gonvml "github.com/NVIDIA/go-nvml/pkg/nvml"

	"github.com/wedge-k8s/wedge/fakes/gpu"
	"github.com/wedge-k8s/wedge/fakes/nvml"
)

// A process stays bound to the first NVML that it loads, so children do the loading.
const libraryVariable = "WEDGE_TEST_NVML"

func TestMain(m *testing.M) {
	if path := os.Getenv(libraryVariable); path != "" {
		fmt.Print(inventory(gonvml.New(gonvml.WithLibraryPath(path))))
		return
	}
	os.Exit(m.Run())
}

// inventory says all that go-nvml and go-nvlib can learn. Return codes are
// numbers, since their words depend on whether a library is loaded.
func inventory(lib gonvml.Interface) string {
	var out strings.Builder
	if ret := lib.Init(); ret != gonvml.SUCCESS {
		fmt.Fprintf(&out, "init: %d\n", ret)
		if lib.InitWithFlags(gonvml.INIT_FLAG_NO_GPUS) != gonvml.SUCCESS {
			return out.String()
		}
	}
	defer func() { _ = lib.Shutdown() }()
	say := func(values ...any) {
		for _, value := range values {
			if ret, ok := value.(gonvml.Return); ok && ret != gonvml.SUCCESS {
				fmt.Fprintf(&out, "!%d ", ret)
			} else if !ok && value != nil {
				fmt.Fprintf(&out, "%v ", value)
			}
		}
	}
	say(lib.SystemGetDriverVersion())
	say(lib.SystemGetCudaDriverVersion())
	count, ret := lib.DeviceGetCount()
	_, past := lib.DeviceGetHandleByIndex(count)
	_, unknown := lib.DeviceGetHandleByUUID("GPU-unknown")
	say(count, ret, past, unknown)
	for i := range count {
		out.WriteString("\n")
		handle, ret := lib.DeviceGetHandleByIndex(i)
		if say(ret); ret != gonvml.SUCCESS {
			continue
		}
		card, _ := device.New(lib).NewDevice(handle)
		say(card.GetUUID())
		say(card.GetName())
		say(card.GetMinorNumber())
		say(card.GetMemoryInfo())
		say(card.GetArchitectureAsString())
		say(card.GetBrandAsString())
		say(card.GetCudaComputeCapabilityAsString())
		say(card.GetPCIBusID())
		say(card.IsMigEnabled())
		_, ret = card.GetAddressingMode()
		say(ret)
		if profile, ret := card.GetGpuInstanceProfileInfo(gonvml.GPU_INSTANCE_PROFILE_1_SLICE); ret == gonvml.SUCCESS {
			say(card.GetGpuInstancePossiblePlacements(&profile))
		}
		say(card.VisitMigDevices(func(_ int, instance device.MigDevice) error {
			uuid, ret := instance.GetUUID()
			found, err := device.New(lib).NewMigDeviceByUUID(uuid)
			if say(uuid, ret); err == nil {
				say(found.GetProfile())
			}
			return err
		}))
	}
	return strings.ReplaceAll(out.String()+"\n", " \n", "\n")
}

func serve(t *testing.T, counted func(int)) *nvml.Root {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the library works on Linux only")
	}
	library, err := nvml.Compile(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), strings.Repeat("too-long-for-a-socket-", 6))
	root, err := library.Serve(dir, counted)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(root.Close)
	return root
}

func set(t *testing.T, root *nvml.Root, driver gpu.Driver) {
	t.Helper()
	if err := root.Set(driver); err != nil {
		t.Fatal(err)
	}
}

func inventoryOfChild(t *testing.T, root *nvml.Root) string {
	t.Helper()
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Env = append(os.Environ(), libraryVariable+"="+root.Path())
	output, err := child.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func TestMockAndLibraryServeTheModel(t *testing.T) {
	t4, a30 := gpu.T4("node", 2), gpu.A30("node", 2)
	t4[0].UUID, t4[1].UUID, a30[0].UUID, a30[1].UUID = "GPU-a", "GPU-b", "GPU-c", "GPU-d"
	a30[0].Instances = []gpu.Instance{{UUID: "MIG-x", Slices: 2, MemoryMiB: 12032}, {UUID: "MIG-y", Slices: 1, MemoryMiB: 5952}}
	a30[1].Instances = nil
	const (
		a = "GPU-a Tesla T4 0 {16106127360 16106127360 0} Turing Tesla 7.5 0000:01:00.0 false !3\n"
		b = "GPU-b Tesla T4 1 {16106127360 16106127360 0} Turing Tesla 7.5 0000:02:00.0 false !3\n"
		c = "GPU-c NVIDIA A30 0 {25769803776 25769803776 0} Ampere Tesla 8.0 0000:01:00.0 true !3 [{2 1}] MIG-x 2g.12gb MIG-y 1g.6gb\n"
		d = "GPU-d NVIDIA A30 1 {25769803776 25769803776 0} Ampere Tesla 8.0 0000:02:00.0 true !3\n"
	)
	system := func(gpus int) string { return fmt.Sprintf("580.105.08 13000 %d !2 !6\n", gpus) }
	driver, root := gpu.NewDriver(t4...), serve(t, nil)
	for _, step := range []struct {
		name   string
		driver gpu.Driver
		want   string
	}{
		{"library missing", driver, "init: 12\n"},
		{"driver not loaded", driver.Install(), "init: 9\n"},
		{"no GPU", driver.Load(), system(0)},
		{"no GPU, where a plain init needs one", driver.InitNeedsGPU().Load(), "init: 28\n" + system(0)},
		{"one GPU, where a plain init needs one", driver.InitNeedsGPU().Load().Bind(1), system(1) + a},
		{"some GPUs", driver.Bind(1), system(1) + a},
		{"all GPUs", driver.Ready(), system(2) + a + b},
		{"a GPU lost", driver.Ready().Lose("GPU-a"), system(2) + "!15\n" + b},
		{"MIG", gpu.NewDriver(a30...).Ready(), system(2) + c + d},
		{"library removed", driver, "init: 12\n"},
	} {
		set(t, root, step.driver)
		for name, got := range map[string]string{
			"mock":    inventory(nvml.Mock(func() gpu.Driver { return step.driver })),
			"library": inventoryOfChild(t, root),
		} {
			if got != step.want {
				t.Errorf("%s: the %s says\n%swant\n%s", step.name, name, got, step.want)
			}
		}
	}
}

func TestRootTellsOfEachCountAndOfNothingElse(t *testing.T) {
	var mu sync.Mutex
	var counts []int
	root := serve(t, func(gpus int) {
		mu.Lock()
		defer mu.Unlock()
		counts = append(counts, gpus)
	})
	driver := gpu.NewDriver(gpu.T4("node", 3)...)
	for _, state := range []gpu.Driver{driver.Install(), driver.Load(), driver.Ready()} {
		set(t, root, state)
		inventoryOfChild(t, root)
	}
	root.Close()
	if want := []int{0, 3}; !slices.Equal(counts, want) {
		t.Errorf("told of %v, want %v", counts, want)
	}
	if got := inventoryOfChild(t, root); got != "init: 9\n" {
		t.Errorf("a closed root says %q, want a driver that is not loaded", got)
	}
}

func TestLibraryHasEveryFunctionThatGoNVMLCalls(t *testing.T) {
	root := serve(t, nil)
	set(t, root, gpu.NewDriver().Install())
	symbols := func(path string) []elf.Symbol {
		file, err := elf.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		all, err := file.DynamicSymbols()
		if err != nil {
			t.Fatal(err)
		}
		return slices.DeleteFunc(all, func(s elf.Symbol) bool { return !strings.HasPrefix(s.Name, "nvml") })
	}
	called, exported := symbols(os.Args[0]), symbols(root.Path())
	if len(called) < 300 {
		t.Fatalf("found only %d of the functions that go-nvml calls", len(called))
	}
	for _, function := range called {
		if !slices.ContainsFunc(exported, func(s elf.Symbol) bool { return s.Name == function.Name }) {
			t.Errorf("add %s to fakes/internal/nvmlfuncs/functions.h", function.Name)
		}
	}
}

func TestErrorsNameTheWayOut(t *testing.T) {
	for compiler, want := range map[string]string{"no-such-compiler": "install gcc or clang", "false": "a working C compiler"} {
		t.Setenv("CC", compiler)
		if _, err := nvml.Compile(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("CC=%s: %v, want %q", compiler, err, want)
		}
	}
}

func ExampleMock() {
	driver := gpu.NewDriver(gpu.T4("node-1", 8)...).Load()
	lib := nvml.Mock(func() gpu.Driver { return driver })
	fmt.Println(lib.DeviceGetCount())
	fmt.Println(lib.Init())
	fmt.Println(lib.DeviceGetCount())
	driver = driver.Ready()
	fmt.Println(lib.DeviceGetCount())
	// Output:
	// 0 ERROR_UNINITIALIZED
	// SUCCESS
	// 0 SUCCESS
	// 8 SUCCESS
}
