package example;

import io.slidelog.http.PlanResolver;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A service whose rate limits are all in application.yml. */
@SpringBootApplication
@RestController
public class Service {
    public static void main(String[] args) {
        SpringApplication.run(Service.class, args);
    }

    @GetMapping({"/api/items", "/api/search"})
    String items() {
        return "[]\n";
    }

    @PostMapping("/login")
    ResponseEntity<Void> login(@RequestParam String password) {
        return new ResponseEntity<>(password.equals("example") ? HttpStatus.OK : HttpStatus.UNAUTHORIZED);
    }

    /** A real service would look the key up, and turn away one that it does not know. */
    @Bean
    PlanResolver plans() {
        return (rule, request) -> request.headers("X-Api-Key").contains("example-pro") ? "pro" : null;
    }
}
