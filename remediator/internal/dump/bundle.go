package dump

import (
	"path"
	"slices"
	"strings"
)

// Two tools' bundles are known by their layout.
//
//	troubleshoot.sh   ROOT/version.yaml, ROOT/cluster-info/, and the objects in ROOT/cluster-resources/
//	must-gather       ROOT/timestamp, and the objects in ROOT/namespaces/ and ROOT/cluster-scoped-resources/
//
// All else in them is side files: logs, metrics and collectors' output.
const troubleshootObjects = "cluster-resources"

// layout is what the paths of a folder or an archive have shown so far.
type layout struct {
	// signs has the folders that hold part of a bundle's layout.
	signs map[string]sign
	// collected has the paths below cluster-resources, without their extension,
	// of each file that gave objects and of its folder.
	collected map[string]bool
	// failures are the files in which troubleshoot.sh says what it could not collect.
	failures []entry
}

type sign int

const (
	hasTroubleshootObjects sign = 1 << iota
	hasTroubleshootMarker
	hasMustGatherObjects
	hasMustGatherMarker

	troubleshoot = hasTroubleshootObjects | hasTroubleshootMarker
	mustGather   = hasMustGatherObjects | hasMustGatherMarker
)

func newLayout() layout { return layout{signs: map[string]sign{}, collected: map[string]bool{}} }

func signOf(element string) sign {
	switch element {
	case troubleshootObjects:
		return hasTroubleshootObjects
	case "version.yaml", "cluster-info", "analysis.json":
		return hasTroubleshootMarker
	case "namespaces":
		return hasMustGatherObjects
	case "timestamp":
		return hasMustGatherMarker
	case "cluster-scoped-resources", "must-gather.logs":
		return mustGather
	}
	return 0
}

func (l *layout) see(name string) {
	folder := ""
	for element := range strings.SplitSeq(name, "/") {
		s := signOf(element)
		if s != 0 {
			l.signs[folder] |= s
		}
		if s&hasMustGatherObjects != 0 {
			// must-gather puts each image's output one level below a timestamp of its own.
			l.signs[folderOf(folder)] |= hasMustGatherObjects
		}
		if s&(hasTroubleshootObjects|hasMustGatherObjects) != 0 {
			return
		}
		folder = name[:min(len(folder)+len(element)+1, len(name))]
	}
}

// folderOf returns the folder above a file or a folder, with its closing slash, or "".
func folderOf(name string) string {
	return name[:strings.LastIndexByte(strings.TrimSuffix(name, "/"), '/')+1]
}

func (l *layout) inBundle(name string) bool {
	for folder := folderOf(name); folder != ""; folder = folderOf(folder) {
		if s := l.signs[folder]; s&troubleshoot == troubleshoot || s&mustGather == mustGather {
			return true
		}
	}
	return false
}

func inObjectFolder(name string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(element string) bool {
		return signOf(element)&(hasTroubleshootObjects|hasMustGatherObjects) != 0
	})
}

// belowResources returns the part of a path below cluster-resources, or "".
func belowResources(name string) string {
	_, below, _ := strings.Cut("/"+name, "/"+troubleshootObjects+"/")
	return below
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func (l *layout) sawObjects(name string) {
	if belowResources(name) != "" && !isYAMLCopy(name) {
		l.collected[withoutExtension(name)] = true
		for folder := folderOf(name); belowResources(folder) != ""; folder = folderOf(folder) {
			l.collected[strings.TrimSuffix(folder, "/")] = true
		}
	}
}

// isSideFile knows the files among troubleshoot.sh's objects that need not be opened.
func (l *layout) isSideFile(name string) bool {
	below := belowResources(name)
	folder, _, _ := strings.Cut(below, "/")
	return slices.Contains([]string{"groups.json", "resources.json", "license.json", "auth-cani-list", "image-pull-secrets"}, folder) ||
		strings.HasPrefix(below, "pods/logs/") ||
		isYAMLCopy(name) && l.collected[withoutExtension(name)]
}

// isYAMLCopy knows the second copy that troubleshoot.sh keeps of each file of
// custom resources. Its redaction often leaves that copy invalid.
func isYAMLCopy(name string) bool {
	return strings.HasPrefix(belowResources(name), "custom-resources/") && path.Ext(name) == ".yaml"
}

// excuses reports whether an entry that gave no object is a bundle's side file.
func (l *layout) excuses(d doubt) bool {
	if isYAMLCopy(d.path) {
		return l.collected[withoutExtension(d.path)]
	}
	return l.inBundle(d.path)
}

const errorsSuffix = "-errors.json"

func isCollectionError(name string) bool {
	below := belowResources(name)
	// Deeper down, a file is named after a namespace, which may itself end in -errors.
	return strings.HasSuffix(below, errorsSuffix) && !strings.Contains(below, "/") || below == "custom-resources/custom-resources"+errorsSuffix
}

// failure words a collection error. If none of the resource was collected, no
// rule takes it for complete. If part was, the rest would seem not to exist.
func (l *layout) failure(name string) reason {
	resource := strings.TrimSuffix(name, errorsSuffix)
	if l.collected[resource] || l.collected[path.Dir(resource)] {
		return reason{"the bundle's record that it could collect only some " + path.Base(resource), false}
	}
	return reason{"the bundle's record of a resource that it could not collect", true}
}
