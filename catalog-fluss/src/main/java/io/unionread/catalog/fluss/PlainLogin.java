package io.unionread.catalog.fluss;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.fluss.config.ConfigOptions.CLIENT_SASL_JAAS_CONFIG;
import static org.apache.fluss.config.ConfigOptions.CLIENT_SASL_JAAS_PASSWORD;
import static org.apache.fluss.config.ConfigOptions.CLIENT_SASL_JAAS_USERNAME;
import static org.apache.fluss.config.ConfigOptions.CLIENT_SASL_MECHANISM;
import static org.apache.fluss.config.ConfigOptions.CLIENT_SECURITY_PROTOCOL;

import java.util.List;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.exception.AuthenticationException;
import org.apache.fluss.security.auth.ClientAuthenticationPlugin;
import org.apache.fluss.security.auth.ClientAuthenticator;
import org.apache.fluss.security.auth.sasl.jaas.JaasContext;
import org.apache.fluss.security.auth.sasl.plain.PlainLoginModule;
import org.jspecify.annotations.Nullable;

/**
 * SASL/PLAIN for Fluss's client, which finds this class as a service. The client's own login gets the password from
 * {@code Subject.getSubject}, which Java 24 and later refuse.
 */
public final class PlainLogin implements ClientAuthenticationPlugin {
    /** Only selects this plugin. A server sees the mechanism's name. */
    private static final String PROTOCOL = "unionread-sasl";

    private static final String MECHANISM = "PLAIN";

    /** Makes a client that is set up for SASL/PLAIN log in through this class. */
    static void replaceBuiltIn(Configuration client) {
        if (!client.get(CLIENT_SECURITY_PROTOCOL).equalsIgnoreCase("sasl")
                || !client.get(CLIENT_SASL_MECHANISM).equalsIgnoreCase(MECHANISM)) {
            return;
        }
        String jaas = client.get(CLIENT_SASL_JAAS_CONFIG);
        String user = client.get(CLIENT_SASL_JAAS_USERNAME);
        String password = client.get(CLIENT_SASL_JAAS_PASSWORD);
        if (jaas != null || (user == null && password == null)) {
            List<AppConfigurationEntry> entries = jaasEntries(jaas);
            user = JaasContext.configEntryOption(entries, "username", PlainLoginModule.class.getName());
            password = JaasContext.configEntryOption(entries, "password", PlainLoginModule.class.getName());
            if (user == null || password == null) {
                throw new AuthenticationException("the JAAS entry must be a %s with a username and a password"
                        .formatted(PlainLoginModule.class.getName()));
            }
        } else if (user == null || password == null) {
            throw new AuthenticationException("a user name and a password must be set together");
        }
        client.set(CLIENT_SECURITY_PROTOCOL, PROTOCOL)
                .set(CLIENT_SASL_JAAS_USERNAME, user)
                .set(CLIENT_SASL_JAAS_PASSWORD, password);
    }

    /** Without a text, those of the JVM's JAAS file. */
    private static List<AppConfigurationEntry> jaasEntries(@Nullable String text) {
        try {
            return JaasContext.loadClientContext(text).configurationEntries();
        } catch (IllegalArgumentException | SecurityException e) {
            // The cause is left out: it can quote a part of the password.
            throw new AuthenticationException(
                    text == null
                            ? "no user name and password are set, and the JVM has no valid JAAS entry FlussClient"
                            : "sasl.jaas.config is not of the form MODULE required username=\"...\" password=\"...\";");
        }
    }

    @Override
    public String authProtocol() {
        return PROTOCOL;
    }

    @Override
    public ClientAuthenticator createClientAuthenticator(Configuration client) {
        return new ClientAuthenticator() {
            private boolean sent;

            @Override
            public String protocol() {
                return MECHANISM;
            }

            /** Called again when a server asks for another attempt. */
            @Override
            public void initialize(AuthenticateContext context) {
                sent = false;
            }

            /** The one message of RFC 4616, with no identity to act as. */
            @Override
            public byte[] authenticate(byte[] challenge) {
                sent = true;
                return String.join(
                                "\0", "", client.get(CLIENT_SASL_JAAS_USERNAME), client.get(CLIENT_SASL_JAAS_PASSWORD))
                        .getBytes(UTF_8);
            }

            @Override
            public boolean isCompleted() {
                return sent;
            }
        };
    }
}
