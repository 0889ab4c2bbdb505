package io.unionread.planner.planning;

import static org.assertj.core.api.Assertions.assertThat;

import io.unionread.planner.BucketId;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BucketMapTest {
    @Test
    void agreesWithAHashMap() {
        Random random = new Random(1);
        Map<BucketId, Long> model = new HashMap<>();
        Map<BucketId, Long> map = new BucketMap<>();
        for (long value = 0; value < 200; value++) {
            BucketId written = draw(random);
            assertThat(map.put(written, value)).isEqualTo(model.put(written, value));
            BucketId asked = draw(random);
            assertThat(map.get(asked)).isEqualTo(model.get(asked));
            assertThat(map.containsKey(asked)).isEqualTo(model.containsKey(asked));
            assertThat(map.entrySet()).hasSize(model.size()).containsExactlyInAnyOrderElementsOf(model.entrySet());
        }
    }

    private static BucketId draw(Random random) {
        return new BucketId(random.nextLong(BucketId.NO_PARTITION, 6), random.nextInt(20));
    }
}
