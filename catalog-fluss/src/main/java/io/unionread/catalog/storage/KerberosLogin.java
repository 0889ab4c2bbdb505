package io.unionread.catalog.storage;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.sun.security.auth.module.Krb5LoginModule;
import io.unionread.planner.ErrorKind;
import io.unionread.planner.UnionReadException;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import javax.security.auth.login.LoginException;
import org.apache.hadoop.security.SecurityUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One Kerberos identity, from a keytab or else from the ticket cache that {@code kinit} fills. Hadoop's own login is not
 * used: it is one for the whole process, and gives up a valid ticket before it has the next. It is thread-safe.
 */
public final class KerberosLogin {
    private static final Logger LOG = LoggerFactory.getLogger(KerberosLogin.class);

    /** A catalog property. The name is for errors. */
    private record Setting(String name, Optional<String> value) {}

    private final Setting principal;
    private final Setting keytab;
    private final Subject subject = new Subject();
    private Instant expiry = Instant.MIN;
    private Instant renewal = Instant.MIN;

    private KerberosLogin(Setting principal, Setting keytab) {
        if (keytab.value().isPresent() && principal.value().isEmpty()) {
            throw new UnionReadException(
                    ErrorKind.INVALID_ARGUMENT,
                    "%s is set, but %s is missing. Set it to a principal of that keytab, as in 'reader@EXAMPLE.COM'."
                            .formatted(keytab.name(), principal.name()));
        }
        this.principal = principal;
        this.keytab = keytab;
    }

    /** The identity that two properties give. It asks nobody yet. */
    public static KerberosLogin of(StorageOptions options, String principal, String keytab) {
        return new KerberosLogin(
                new Setting(principal, options.get(principal)), new Setting(keytab, options.get(keytab)));
    }

    public static KerberosLogin ofHdfs(StorageOptions options) {
        return of(options, StorageOptions.PRINCIPAL, StorageOptions.KEYTAB);
    }

    /** Always the same subject, with a valid ticket. A new one is fetched halfway to the expiry of the last. */
    public synchronized Subject subject() {
        if (Instant.now().isAfter(renewal)) {
            try {
                adopt(logIn());
            } catch (UnionReadException e) {
                if (Instant.now().isAfter(expiry)) {
                    throw e;
                }
                LOG.warn("A Kerberos ticket was not renewed, and serves until {}: {}", expiry, e.getMessage());
            }
            Instant now = Instant.now();
            renewal = now.plus(Duration.between(now, expiry).dividedBy(2));
        }
        return subject;
    }

    private void adopt(Subject fresh) {
        if (!subject.getPrincipals().isEmpty() && !subject.getPrincipals().containsAll(fresh.getPrincipals())) {
            throw failure(
                    "the ticket cache now belongs to " + Iterables.getOnlyElement(fresh.getPrincipals()),
                    "Run kinit as the earlier principal, or create the catalog again.");
        }
        KerberosTicket ticket =
                fresh.getPrivateCredentials(KerberosTicket.class).iterator().next();
        subject.getPrincipals().addAll(fresh.getPrincipals());
        Set<Object> credentials = subject.getPrivateCredentials();
        // The JDK searches them under this lock, so no handshake finds them empty.
        synchronized (credentials) {
            credentials.removeIf(KerberosTicket.class::isInstance);
            credentials.add(ticket);
        }
        expiry = ticket.getEndTime().toInstant();
    }

    private Subject logIn() {
        Subject fresh = new Subject();
        Map<String, String> options = new HashMap<>(Map.of("doNotPrompt", "true", "refreshKrb5Config", "true"));
        principal.value().ifPresent(name -> options.put("principal", withOwnHost(name)));
        if (keytab.value().isPresent()) {
            options.putAll(Map.of("useKeyTab", "true", "keyTab", keytab.value().get()));
        } else {
            options.put("useTicketCache", "true");
        }
        Krb5LoginModule module = new Krb5LoginModule();
        module.initialize(fresh, null, Map.of(), options);
        try {
            module.login();
            module.commit();
        } catch (LoginException | IllegalArgumentException e) {
            throw explain(e);
        }
        return fresh;
    }

    private String withOwnHost(String name) {
        try {
            return SecurityUtil.getServerPrincipal(name, "");
        } catch (IOException e) {
            throw failure("this machine has no name to put for _HOST", "Write it out in " + principal.name() + ".");
        }
    }

    /** Where there is no key or ticket, the JDK says only that it cannot ask for a password. */
    private UnionReadException explain(Exception e) {
        String reason = String.valueOf(e.getMessage());
        if (Throwables.getRootCause(e) instanceof IOException cause) {
            return new UnionReadException(
                    ErrorKind.UNAVAILABLE,
                    "%s: the KDC cannot be reached (%s). Check that it is running where krb5.conf says."
                            .formatted(action(), cause));
        } else if (reason.matches("(?s).*(Cannot locate|krb5\\.conf).*")) {
            return failure(
                    reason,
                    "Describe the realm in /etc/krb5.conf, or in the file that -Djava.security.krb5.conf names.");
        } else if (keytab.value().isEmpty()) {
            return failure(
                    "the ticket cache has no valid ticket for it",
                    "Set %s and %s, or run kinit.".formatted(principal.name(), keytab.name()));
        }
        File file = new File(keytab.value().get());
        if (!file.isFile() || !file.canRead()) {
            reason = "there is no readable keytab " + file;
        } else if (reason.startsWith("Unable to obtain password")) {
            reason = "the keytab " + file + " has no key for it";
        } else if (reason.matches("(?s).*(Checksum failed|Pre-authentication|Integrity check).*")) {
            reason = "the KDC does not accept the key in " + file;
        }
        return failure(reason, "Check %s and %s.".formatted(principal.name(), keytab.name()));
    }

    private UnionReadException failure(String reason, String remedy) {
        return new UnionReadException(ErrorKind.ACCESS_DENIED, "%s: %s. %s".formatted(action(), reason, remedy));
    }

    private String action() {
        return "Cannot log in to Kerberos as " + principal.value().orElse("the user of this process");
    }
}
