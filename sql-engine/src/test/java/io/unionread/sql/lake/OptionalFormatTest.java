package io.unionread.sql.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unionread.catalog.Catalog;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.ReadMode;
import io.unionread.planner.ScanRequest;
import io.unionread.planner.TableName;
import io.unionread.sandbox.fixture.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The Lance module is not on this module's class path. */
class OptionalFormatTest {
    @RegisterExtension
    final TestDatabase db = new TestDatabase();

    @Test
    void lakeWithoutItsModuleSaysHowToAddItAndFlussAloneStillReads() {
        db.table("events", "n INT").create().append(1).tier().forceProperty("table.datalake.format", "lance");

        try (Catalog catalog = Catalog.open(Map.of("type", "fluss", "fluss.bootstrap.servers", db.bootstrap()))) {
            ScanRequest request = ScanRequest.of(catalog.table(new TableName(db.name(), "events")));
            assertThatThrownBy(() -> catalog.plan(request))
                    .hasFieldOrPropertyWithValue("kind", ErrorKind.UNSUPPORTED)
                    .hasMessageContainingAll("./unionread add lance", "unionread-lance-VERSION.tar");
            assertThat(catalog.plan(request.withMode(ReadMode.DISABLED)).splits())
                    .hasSize(1);
        }
    }
}
