package dev.millrace.operator.observe;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;

/** An informer's cache without the bulky parts that the operator never reads. Its objects are only ever patched. */
public final class TrimmedStore<T extends HasMetadata> extends BasicItemStore<T> {
    /** Lists come in pages, so that the untrimmed objects are never all in memory. */
    public static final long PAGE_SIZE = 100;

    public TrimmedStore() {
        super(Cache::metaNamespaceKeyFunc);
    }

    @Override
    public T put(String key, T object) {
        // The API server leaves managed fields alone when an update has none.
        object.getMetadata().setManagedFields(null);
        if (object instanceof Pod pod) {
            pod.setSpec(new PodSpecBuilder()
                    .withNodeName(pod.getSpec().getNodeName())
                    .withContainers(pod.getSpec().getContainers().stream()
                            .map(TrimmedStore::trim)
                            .toList())
                    .build());
        } else if (object instanceof StatefulSet set) {
            set.getSpec().getTemplate().setSpec(null);
        }
        return super.put(key, object);
    }

    private static Container trim(Container container) {
        return new ContainerBuilder()
                .withName(container.getName())
                .withImage(container.getImage())
                .withResources(container.getResources())
                .build();
    }
}
