package io.unionread.trino;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.trino.spi.HostAddress;
import io.trino.spi.SplitWeight;
import java.util.List;
import java.util.Optional;

/**
 * A span of one of the planner's splits, or a look-up. Public only for the host's JSON mapper.
 *
 * @param json the split in its versioned form; empty for a look-up
 * @param span its first position and its end; empty for the whole split
 * @param lookUp what to look up, with the dynamic filter
 * @param plan tells the splits of one plan from equal ones of another
 * @param worker the one that is likely to have it in its caches
 */
public record FlussSplit(
        @JsonProperty("json") String json,
        @JsonProperty("span") List<Long> span,
        @JsonProperty("lookUp") Optional<TableRead> lookUp,
        @JsonProperty("plan") long plan,
        @JsonProperty("weight") double weight,
        @JsonProperty("worker") Optional<HostAddress> worker)
        implements Spi.Split {
    private static final int OVERHEAD_BYTES = 128;

    @JsonCreator
    public FlussSplit {}

    @JsonIgnore
    @Override
    public List<HostAddress> getAddresses() {
        return worker.stream().toList();
    }

    /** Trino evens out the sum of weights over its workers. */
    @JsonIgnore
    @Override
    public SplitWeight getSplitWeight() {
        return SplitWeight.fromProportion(weight);
    }

    @Override
    public long getRetainedSizeInBytes() {
        return OVERHEAD_BYTES + (long) json.length();
    }
}
