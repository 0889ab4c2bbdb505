package io.unionread.planner.planning;

import com.google.common.collect.Iterators;
import io.unionread.planner.BucketId;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A value for each of many buckets. It has a list for each partition, and so no key or node for a bucket. Nothing is removed. */
final class BucketMap<V> extends AbstractMap<BucketId, V> {
    private final Map<Long, List<@Nullable V>> partitions = new HashMap<>();
    private int size;

    static <V> BucketMap<V> copyOf(Map<BucketId, V> values) {
        BucketMap<V> copy = new BucketMap<>();
        copy.putAll(values);
        return copy;
    }

    @Override
    public @Nullable V get(Object key) {
        if (!(key instanceof BucketId id)) {
            return null;
        }
        List<@Nullable V> buckets = partitions.get(id.partitionId());
        return buckets == null || id.bucket() >= buckets.size() ? null : buckets.get(id.bucket());
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public @Nullable V put(BucketId id, V value) {
        List<@Nullable V> buckets = partitions.computeIfAbsent(id.partitionId(), any -> new ArrayList<>());
        while (buckets.size() <= id.bucket()) {
            buckets.add(null);
        }
        V before = buckets.set(id.bucket(), value);
        size += before == null ? 1 : 0;
        return before;
    }

    @Override
    public Set<Entry<BucketId, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return size;
            }

            @Override
            public Iterator<Entry<BucketId, V>> iterator() {
                return Iterators.concat(Iterators.transform(
                        partitions.entrySet().iterator(), each -> entries(each.getKey(), each.getValue())));
            }
        };
    }

    private Iterator<Entry<BucketId, V>> entries(long partition, List<@Nullable V> buckets) {
        List<Entry<BucketId, V>> entries = new ArrayList<>(buckets.size());
        for (int bucket = 0; bucket < buckets.size(); bucket++) {
            V value = buckets.get(bucket);
            if (value != null) {
                entries.add(Map.entry(new BucketId(partition, bucket), value));
            }
        }
        return Iterators.unmodifiableIterator(entries.iterator());
    }
}
