package pod

import (
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

func (p *Pod) mountVolumes() error {
	for _, mount := range p.container.VolumeMounts {
		index := slices.IndexFunc(p.template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })
		if index < 0 {
			return fmt.Errorf("it mounts the volume %s, which it does not have", mount.Name)
		}
		if err := p.mount(mount, p.template.Spec.Volumes[index]); err != nil {
			return fmt.Errorf("the volume %s: %w", mount.Name, err)
		}
	}
	return nil
}

// mount gives an empty folder for every kind of volume but ConfigMaps and Secrets.
func (p *Pod) mount(at corev1.VolumeMount, volume corev1.Volume) error {
	switch {
	case volume.ConfigMap != nil:
		return p.mountConfigMap(at, configMap(volume.ConfigMap.Name, volume.ConfigMap.Optional), volume.ConfigMap.Items)
	case volume.Secret != nil:
		return p.mountSecret(at, secret(volume.Secret.SecretName, volume.Secret.Optional), volume.Secret.Items)
	case volume.Projected != nil:
		return p.mountProjected(at, volume.Projected.Sources)
	}
	p.Folders = append(p.Folders, at.MountPath)
	return nil
}

func (p *Pod) mountProjected(at corev1.VolumeMount, projections []corev1.VolumeProjection) (err error) {
	for _, from := range projections {
		switch {
		case from.ConfigMap != nil:
			err = p.mountConfigMap(at, configMap(from.ConfigMap.Name, from.ConfigMap.Optional), from.ConfigMap.Items)
		case from.Secret != nil:
			err = p.mountSecret(at, secret(from.Secret.Name, from.Secret.Optional), from.Secret.Items)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Pod) mountConfigMap(at corev1.VolumeMount, from source, items []corev1.KeyToPath) error {
	data, err := p.read(from)
	place(p.Files, at, data, items)
	return err
}

func (p *Pod) mountSecret(at corev1.VolumeMount, from source, items []corev1.KeyToPath) error {
	if p.find(from) == nil {
		place(p.Credentials, at, p.certificate, items)
		return nil
	}
	data, err := p.read(from)
	if len(data) == 0 {
		p.OwnSecrets[at.MountPath] = from.name
	}
	place(p.Credentials, at, data, items)
	return err
}

// place adds to files those that a mount shows of the data.
func place(files map[string]string, at corev1.VolumeMount, data map[string]string, items []corev1.KeyToPath) {
	if len(items) == 0 {
		for key := range data {
			items = append(items, corev1.KeyToPath{Key: key, Path: key})
		}
	}
	for _, item := range items {
		content, found := data[item.Key]
		switch {
		case found && at.SubPath == "":
			files[path.Join(at.MountPath, item.Path)] = content
		case found && at.SubPath == item.Path:
			files[at.MountPath] = content
		}
	}
}
