//! The sample's rows: the same each time, but for their dates, which lead up to today.

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};

const CUSTOMERS: usize = 240;
const ORDERS: usize = 1800;
const MINUTES_A_DAY: i64 = 24 * 60;
const TRADING_MINUTES: i64 = 540 * MINUTES_A_DAY;

/// Each category with its products and their prices in cents.
const RANGE: &[(&str, &[(&str, i64)])] = &[
    (
        "Coffee",
        &[
            ("House espresso, 1 kg", 2190),
            ("Ethiopia Sidamo, 1 kg", 2890),
            ("Colombia Huila, 1 kg", 2650),
            ("Brazil Cerrado, 1 kg", 1990),
            ("Decaf blend, 1 kg", 2390),
            ("Cold brew grind, 2 kg", 3900),
        ],
    ),
    (
        "Tea",
        &[
            ("Earl Grey, 500 g", 1450),
            ("Sencha, 500 g", 2100),
            ("Masala chai, 500 g", 1680),
            ("Peppermint, 250 g", 790),
            ("Matcha, 100 g", 2400),
        ],
    ),
    (
        "Pantry",
        &[
            ("Oat drink, 12 × 1 l", 2280),
            ("Vanilla syrup, 750 ml", 690),
            ("Caramel syrup, 750 ml", 690),
            ("Drinking chocolate, 1 kg", 1540),
            ("Cane sugar sticks, 1,000", 1250),
        ],
    ),
    (
        "Tableware",
        &[
            ("Espresso cups, set of 6", 2700),
            ("Cappuccino cups, set of 6", 3300),
            ("Latte glasses, set of 12", 2950),
            ("Paper cups, 500", 4200),
            ("Napkins, 2,000", 1890),
        ],
    ),
    (
        "Equipment",
        &[
            ("Milk jug, 600 ml", 1490),
            ("Tamper, 58 mm", 3490),
            ("Gooseneck kettle", 7900),
            ("Brewing scale", 5900),
            ("Burr grinder", 42900),
        ],
    ),
    (
        "Cleaning",
        &[
            ("Cleaning tablets, 100", 1990),
            ("Descaler, 1 l", 1190),
            ("Group head brush", 650),
            ("Water filter", 6400),
        ],
    ),
];
const NAME_STARTS: &[&str] = &[
    "Amber", "Blue", "Copper", "Early", "Golden", "Green", "Little", "Lucky", "North", "Old",
    "Quiet", "Red", "Silver", "Velvet", "Wild", "Yellow",
];
const NAME_ENDS: &[&str] = &[
    "Anchor", "Bean", "Bicycle", "Bridge", "Door", "Fern", "Fox", "Harbour", "Heron", "Kettle",
    "Lantern", "Mill", "Oak", "Spoon", "Swallow", "Tram",
];
const TRADES: &[&str] = &["Café", "Bakery", "Bistro", "Coffee Bar", "Deli", "Hotel", "Kitchen"];
const CITIES: &[(&str, &str)] = &[
    ("Amsterdam", "NL"),
    ("Utrecht", "NL"),
    ("Berlin", "DE"),
    ("Köln", "DE"),
    ("München", "DE"),
    ("Dublin", "IE"),
    ("Lisboa", "PT"),
    ("Lyon", "FR"),
    ("Paris", "FR"),
    ("Málaga", "ES"),
    ("Torino", "IT"),
    ("Wien", "AT"),
];
const METHODS: &[&str] = &["card", "card", "card", "bank transfer", "direct debit"];
const ORDER_NOTES: &[&str] =
    &["Deliver before 8:00", "Use the side entrance", "Closed on Mondays", "Call on arrival"];

pub(super) fn inserts(now: Timestamp) -> String {
    let mut shop =
        Shop { random: Rng::with_seed(7), now, script: String::new(), prices: Vec::new() };
    shop.add_range();
    shop.add_customers();
    // The square root makes trade grow, and puts the newest orders in the last hours.
    let mut ages: Vec<_> = (0..ORDERS)
        .map(|_| ((1.0 - shop.random.f64().sqrt()) * TRADING_MINUTES as f64) as i64 + 60)
        .collect();
    ages.sort_unstable();
    for (id, age) in (1001..).zip(ages.into_iter().rev()) {
        shop.add_order(id, age);
    }
    shop.script
}

/// How many minutes ago a customer signed up. The first ones came before the first order.
fn customer_age(index: usize) -> i64 {
    (TRADING_MINUTES + 60 * MINUTES_A_DAY) * (CUSTOMERS - index) as i64 / CUSTOMERS as i64
}

struct Shop {
    random: Rng,
    now: Timestamp,
    script: String,
    prices: Vec<i64>,
}

impl Shop {
    fn insert(&mut self, table: &str, values: String) {
        self.script += &format!("INSERT INTO {table} VALUES ({values});\n");
    }

    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.random.usize(..from.len())]
    }

    fn minutes_ago(&self, minutes: i64) -> String {
        let seconds = minutes * 60 + minutes * 37 % 60;
        (self.now - SignedDuration::from_secs(seconds)).strftime("'%Y-%m-%d %H:%M:%S'").to_string()
    }

    fn add_range(&mut self) {
        for (category, (title, products)) in (1..).zip(RANGE) {
            self.insert("categories", format!("{category}, '{title}'"));
            for (name, price) in *products {
                self.prices.push(*price);
                let (id, stock) = (self.prices.len(), self.random.i32(-30..400).max(0));
                let sku = format!("{}-{id:03}", title[..3].to_uppercase());
                self.insert(
                    "products",
                    format!("{id}, {category}, '{sku}', '{name}', {price}, {stock}"),
                );
            }
        }
    }

    fn add_customers(&mut self) {
        let pairs =
            NAME_STARTS.iter().flat_map(|start| NAME_ENDS.iter().map(move |end| (start, end)));
        let mut names: Vec<_> = pairs.collect();
        self.random.shuffle(&mut names);
        for (index, (start, end)) in names.into_iter().take(CUSTOMERS).enumerate() {
            let (trade, (city, country)) = (self.pick(TRADES), self.pick(CITIES));
            let email = format!("hello@{start}{end}.example").to_lowercase();
            let (id, since) = (index + 1, self.minutes_ago(customer_age(index)));
            self.insert(
                "customers",
                format!("{id}, '{start} {end} {trade}', '{email}', '{city}', '{country}', {since}"),
            );
        }
    }

    fn add_order(&mut self, id: usize, age: i64) {
        let signed_up = (0..CUSTOMERS).take_while(|index| customer_age(*index) > age).count();
        let customer = self.random.usize(1..=signed_up);
        let status = match (age / MINUTES_A_DAY, self.random.u8(..100)) {
            (_, ..4) => "cancelled",
            (..2, ..50) | (_, 4) => "pending",
            (..2, _) => "paid",
            (..6, _) => "shipped",
            _ => "delivered",
        };
        let mut items = std::collections::BTreeMap::new();
        for _ in 0..self.random.u8(1..=4) {
            // The lesser of two favours the start of the range, where the coffee is.
            let product =
                self.random.usize(..self.prices.len()).min(self.random.usize(..self.prices.len()));
            let price = self.prices[product];
            items.insert(
                product + 1,
                (if price > 5000 { 1 } else { self.random.i64(1..=8) }, price),
            );
        }
        let total: i64 = items.values().map(|(quantity, price)| quantity * price).sum();
        let note = if self.random.u8(..100) < 12 {
            format!("'{}'", self.pick(ORDER_NOTES))
        } else {
            "NULL".into()
        };
        self.insert(
            "orders",
            format!("{id}, {customer}, '{status}', {}, {total}, {note}", self.minutes_ago(age)),
        );
        for (product, (quantity, price)) in items {
            self.insert("order_items", format!("{id}, {product}, {quantity}, {price}"));
        }
        if !matches!(status, "cancelled" | "pending") {
            let (method, delay) = (self.pick(METHODS), self.random.i64(1..50));
            self.insert(
                "payments",
                format!("NULL, {id}, '{method}', {total}, {}", self.minutes_ago(age - delay)),
            );
        }
    }
}
