package io.slidelog.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.slidelog.Limit;
import io.slidelog.http.HttpRule;
import io.slidelog.http.Rules;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** How Spring's settings are read. Nothing here connects; scripts/check-spring runs whole applications. */
class SettingsTest {
    private static final MapPropertySource FILE = new MapPropertySource(
            "file", Map.of("slidelog.rules[0].name", "file", "slidelog.rules[0].limits", "${permits:7}/1s"));

    private static List<HttpRule> rules(PropertySource<?>... strongestFirst) {
        var environment = new AbstractEnvironment() {};
        Arrays.stream(strongestFirst).forEach(environment.getPropertySources()::addLast);
        return EnvironmentRules.read(environment).list();
    }

    private static RedisProperties redis(String settings) {
        Map<String, String> properties = new HashMap<>();
        for (String setting : settings.split(" ", -1)) {
            String[] parts = setting.split("=", 2);
            properties.put("redis." + parts[0], parts[1]);
        }
        return new Binder(new MapConfigurationPropertySource(properties)).bindOrCreate("redis", RedisProperties.class);
    }

    /** The settings that the reader offers in place of a misspelt one. */
    private static List<String> offered(Map<String, String> misspelt) {
        String message = catchThrowable(() -> Rules.from(List.of(misspelt))).getMessage();
        return List.of(message.replaceFirst(".*use one of ", "").split(", ", -1));
    }

    @Test
    void variablesReplaceTheRulesOfAFile() {
        var variables = new SystemEnvironmentPropertySource(
                "variables",
                Map.of(
                        "SLIDELOG_RULES_0_NAME", "variable",
                        "SLIDELOG_RULES_0_LIMITS", "1/s",
                        "SLIDELOG_RULES_0_DRY_RUN", "true",
                        "SLIDELOG_RULES_0_WHEN_NO_KEY", "allow",
                        "SLIDELOG_RULES_0_REFUNDON_0", "2xx"));

        assertThat(rules(variables, FILE)).singleElement().matches(HttpRule::dryRun);
    }

    @Test
    void variablesFillPlaceholdersAndOthersAreLeftAlone() {
        var variables = new SystemEnvironmentPropertySource("variables", Map.of("SLIDELOG_PORT", "x", "PERMITS", "3"));

        assertThat(rules(variables, FILE).get(0).limits()).containsExactly(Limit.parse("3/s"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rules(
                        new SystemEnvironmentPropertySource("variables", Map.of("SLIDELOG_TRUSTED_PROXIES", "x")),
                        FILE))
                .withMessageContaining("no host names");
    }

    @Test
    void anIdeCompletesExactlyTheSettingsThatAreRead() throws Exception {
        List<String> names = new ObjectMapper()
                .readTree(getClass()
                        .getResource("/META-INF/spring-configuration-metadata.json")
                        .openStream())
                .findValuesAsText("name");

        assertThat(names.stream().filter(name -> name.startsWith("slidelog.")).distinct())
                .allMatch(name -> EnvironmentRules.OURS.matcher(name).matches())
                .map(name -> name.substring("slidelog.".length()))
                .containsExactlyInAnyOrderElementsOf(offered(Map.of("slidelog.x", "")));
        assertThat(RuleProperties.class.getRecordComponents())
                .extracting(part -> part.getName().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT))
                .containsExactlyElementsOf(offered(Map.of("slidelog.rules[0].name", "a", "slidelog.rules[0].x", "")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            host=a port=1                                              | redis://a:1
            host=::1 port=1 ssl.bundle=b                               | rediss://[::1]:1
            host=a port=1 ssl.bundle=b ssl.enabled=false               | redis://a:1
            host=a url=redis://u:p@b:2/3 ssl.enabled=true              | rediss://u:p@b:2/3
            cluster.nodes=a:1,b:2                                      | redis://a:1 redis://b:2
            cluster.nodes=a:1 url=rediss://u:p@b:2                     | rediss://u:p@a:1
            sentinel.nodes=a:1,b:2 sentinel.master=m cluster.nodes=c:3 | redis-sentinel://a:1#m redis-sentinel://b:2#m
            sentinel.nodes=a:1 sentinel.master=m url=redis://:p@b/4    | redis-sentinel://:p@a:1/4#m
            """)
    void redisIsFoundAsBootFindsIt(String settings, String uris) {
        assertThat(String.join(" ", redis(settings).uris())).isEqualTo(uris);
    }

    @ParameterizedTest
    @CsvSource({"sentinel.nodes=a:1, sentinel.master", "masterreplica.nodes=a:1, RedisStore bean"})
    void aRedisThatCannotBeFoundIsNotTakenForTheDefault(String settings, String cure) {
        assertThatIllegalArgumentException().isThrownBy(redis(settings)::uris).withMessageContaining(cure);
    }
}
