WRONG = {
    "10.1": [
        ("= ?", "= '?'", "no quotes"),
        ("[name]", "[name.replace(chr(39), '')]", "apostrophe"),
    ],
    "10.2": [
        ("<= ?", "< ?", "exactly"),
        (" LIMIT 3", "", "three"),
        (" ORDER BY price", "", "cheapest"),
    ],
    "10.3": [
        (' WHERE id = ?", [price, product_id]', '", [price]', "Without `WHERE`"),
        ("done.rowcount == 0", "False", "No row was changed"),
        ("price <= 0", "price < 0", "above zero"),
    ],
}
